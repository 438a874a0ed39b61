/* The offsets are those of docs/reference/protocol.md. firmware_protocol/rules.py does the same in Python. */
#include "omnipass.h"

#include <string.h>

enum { HELLO = 1, COMMAND = 2, STATUS = 3 };
enum { HELLO_BYTES = 4, COMMAND_BYTES = 19, STATUS_BYTES = OMNIPASS_STATUS_FRAME_BYTES - OMNIPASS_FRAME_OVERHEAD };
enum { SENSES_BYTES = OMNIPASS_SENSES_FRAME_BYTES - OMNIPASS_FRAME_OVERHEAD };
#define NO_SESSION 0
#define NO_READING 0x8000u

static uint16_t get16(const uint8_t *at) { return (uint16_t)(at[0] | (uint16_t)at[1] << 8); }

static uint32_t get32(const uint8_t *at) { return get16(at) | (uint32_t)get16(at + 2) << 16; }

static void put16(uint8_t *at, uint16_t value) {
  at[0] = (uint8_t)value;
  at[1] = (uint8_t)(value >> 8);
}

/* A sensor at the end of its range must not read as no sensor. */
static void put_reading(uint8_t *at, bool present, int16_t reading) {
  const uint16_t bits = (uint16_t)reading;
  put16(at, present ? (uint16_t)(bits + (bits == NO_READING)) : NO_READING);
}

static bool is_after(uint16_t sequence, uint16_t previous) {
  const uint16_t ahead = (uint16_t)(sequence - previous);
  return ahead != 0 && ahead < 0x8000u;
}

static void stop(omnipass_board *board) {
  memset(&board->outputs, 0, sizeof board->outputs);
  board->requested_kick = 0;
}

static void open_session(omnipass_board *board, uint16_t session) {
  stop(board);
  if (session == board->session) return;
  board->session = session;
  board->obeyed = 0;
}

static bool accept_command(omnipass_board *board, const uint8_t *payload, uint32_t now) {
  const uint16_t session = get16(payload + 2), sequence = get16(payload + 4);
  const uint32_t age = now - get32(payload + 6);
  const uint8_t dribbler = payload[16], auto_kick = payload[17], kick = payload[18];
  if (dribbler > 1 || auto_kick > OMNIPASS_FULL_POWER || kick > OMNIPASS_FULL_POWER) return false;
  if (board->session == NO_SESSION || session != board->session) return false;
  if (!is_after(sequence, board->obeyed) || age >= OMNIPASS_MAX_AGE_US) return false;

  const uint32_t time_left = OMNIPASS_MAX_AGE_US - age;
  board->obeyed = sequence;
  board->commanded_at = now;
  board->lifetime = time_left < OMNIPASS_TIMEOUT_US ? time_left : OMNIPASS_TIMEOUT_US;
  board->outputs.forward = (int16_t)get16(payload + 10);
  board->outputs.left = (int16_t)get16(payload + 12);
  board->outputs.turn = (int16_t)get16(payload + 14);
  board->outputs.dribbler = dribbler;
  board->outputs.auto_kick = auto_kick;
  if (kick) board->requested_kick = kick;
  return true;
}

static void run_kicker(omnipass_board *board, bool ball_held, uint32_t now) {
  /* Both flags keep their value, so an old kick cannot come back when the clock wraps round. */
  const uint32_t since_kick = now - board->kicked_at;
  if (since_kick >= board->pulse) board->outputs.solenoid = false;
  if (since_kick >= OMNIPASS_RECHARGE_US) board->charged = true;

  uint8_t power = board->requested_kick;
  if (!power && ball_held) power = board->outputs.auto_kick;
  board->requested_kick = 0;
  board->outputs.kick = board->charged && !board->kicker_fault ? power : 0;
  if (!board->outputs.kick) return;
  board->charged = false;
  board->kicked_at = now;
  board->pulse = board->full_pulse * power / OMNIPASS_FULL_POWER;
  board->outputs.solenoid = board->pulse > 0;
}

void omnipass_init(omnipass_board *board, uint32_t full_pulse_us, uint32_t now) {
  memset(board, 0, sizeof *board);
  board->full_pulse = full_pulse_us < OMNIPASS_MAX_PULSE_US ? full_pulse_us : OMNIPASS_MAX_PULSE_US;
  /* Starting uncharged keeps the rate limit even on a board that resets over and over. */
  board->kicked_at = board->reported_at = now;
}

bool omnipass_receive(omnipass_board *board, uint8_t byte, uint32_t now) {
  const uint8_t length = omnipass_deframe(&board->deframer, byte);
  const uint8_t *payload = board->deframer.bytes;
  if (length == 0) return false;
  if (payload[0] != OMNIPASS_VERSION) {
    open_session(board, NO_SESSION);
  } else if (length == HELLO_BYTES && payload[1] == HELLO) {
    open_session(board, get16(payload + 2));
  } else if (length == COMMAND_BYTES && payload[1] == COMMAND) {
    return accept_command(board, payload, now);
  }
  return false;
}

omnipass_outputs omnipass_update(omnipass_board *board, bool ball_held, uint32_t now) {
  if (now - board->commanded_at >= board->lifetime) stop(board);
  run_kicker(board, ball_held, now);
  return board->outputs;
}

bool omnipass_report_due(const omnipass_board *board, uint32_t now) {
  return now - board->reported_at >= OMNIPASS_STATUS_PERIOD_US;
}

static void put_status(omnipass_board *board, const omnipass_status *status, uint32_t now, uint8_t *payload) {
  payload[0] = OMNIPASS_VERSION;
  payload[1] = STATUS;
  put16(payload + 2, board->session);
  put16(payload + 4, ++board->status_sequence);
  put16(payload + 6, (uint16_t)now);
  put16(payload + 8, (uint16_t)(now >> 16));
  put16(payload + 10, board->obeyed);
  payload[12] = status->ball_held;
  put_reading(payload + 13, status->on_line, status->line);
  payload[15] = status->buttons;
  put16(payload + 16, status->battery);
  payload[18] = status->faults;
  board->kicker_fault = status->faults & OMNIPASS_FAULT_KICKER;
  board->reported_at = now;
}

void omnipass_report(omnipass_board *board, const omnipass_status *status, uint32_t now,
                     uint8_t frame[OMNIPASS_STATUS_FRAME_BYTES]) {
  uint8_t payload[STATUS_BYTES];
  put_status(board, status, now, payload);
  omnipass_frame(payload, STATUS_BYTES, frame);
}

uint8_t omnipass_report_senses(omnipass_board *board, const omnipass_status *status, const omnipass_senses *senses,
                               uint32_t now, uint8_t frame[OMNIPASS_SENSES_FRAME_BYTES]) {
  uint8_t payload[SENSES_BYTES];
  put_status(board, status, now, payload);
  put_reading(payload + 19, senses->has_turn_rate, senses->turn_rate);
  put_reading(payload + 21, senses->has_velocity, senses->forward);
  put_reading(payload + 23, senses->has_velocity, senses->left);
  put_reading(payload + 25, senses->sees_ir_ball, senses->ir_bearing);
  put16(payload + 27, senses->sees_ir_ball ? senses->ir_strength : 0);
  const bool any = senses->has_turn_rate || senses->has_velocity || senses->sees_ir_ball;
  return omnipass_frame(payload, any ? SENSES_BYTES : STATUS_BYTES, frame);
}
