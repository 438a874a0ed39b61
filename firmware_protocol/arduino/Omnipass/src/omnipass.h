/* The motor board's end of the omnipass link. C99, with no allocation and no hardware access.
 * Every `now` is a microsecond clock, such as micros(). It may wrap. */
#ifndef OMNIPASS_H
#define OMNIPASS_H

#include <stdbool.h>
#include <stdint.h>

#include "omnipass_frame.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OMNIPASS_VERSION 1
#define OMNIPASS_BAUD 115200
#define OMNIPASS_TIMEOUT_US UINT32_C(100000)
#define OMNIPASS_MAX_AGE_US UINT32_C(140000)
#define OMNIPASS_RECHARGE_US UINT32_C(300000)
#define OMNIPASS_MAX_PULSE_US UINT32_C(30000)
#define OMNIPASS_STATUS_PERIOD_US UINT32_C(10000)
#define OMNIPASS_STATUS_FRAME_BYTES 26
#define OMNIPASS_SENSES_FRAME_BYTES 36
#define OMNIPASS_FULL_POWER 100

enum { OMNIPASS_BUTTON_PLAY = 1, OMNIPASS_BUTTON_SWITCH_GOAL = 2 };
enum { OMNIPASS_FAULT_LOW_BATTERY = 1, OMNIPASS_FAULT_MOTOR = 2, OMNIPASS_FAULT_KICKER = 4, OMNIPASS_FAULT_SENSOR = 8 };

/* What the robot must do now. */
typedef struct {
  int16_t forward, left; /* mm/s */
  int16_t turn;          /* mrad/s, anticlockwise */
  bool dribbler;
  uint8_t auto_kick; /* the automatic kick's power in percent, to show on an LED; the library fires it */
  bool solenoid;     /* true while a kick's pulse lasts */
  uint8_t kick;      /* the percent power of a kick that starts in this update, else 0 */
} omnipass_outputs;

/* What the sensors say. All zeros means nothing to report. */
typedef struct {
  bool ball_held;
  bool on_line;
  int16_t line;     /* mrad anticlockwise from ahead, if on_line */
  uint16_t battery; /* mV */
  uint8_t buttons, faults;
} omnipass_status;

/* What only some robots measure. Each reading counts only with its flag, so all zeros means none of them. */
typedef struct {
  bool has_turn_rate, has_velocity, sees_ir_ball;
  int16_t turn_rate;     /* mrad/s anticlockwise, from a gyro */
  int16_t forward, left; /* mm/s, from encoders or a floor sensor */
  int16_t ir_bearing;    /* mrad anticlockwise from ahead */
  uint16_t ir_strength;  /* in the sensors' own unit; a nearer ball is brighter */
} omnipass_senses;

/* Private to the library. */
typedef struct {
  omnipass_deframer deframer;
  omnipass_outputs outputs;
  uint32_t commanded_at, lifetime, kicked_at, pulse, full_pulse, reported_at;
  uint16_t session, obeyed, status_sequence;
  uint8_t requested_kick;
  bool charged, kicker_fault;
} omnipass_board;

/* Starts with everything off. A kick at 100% lasts `full_pulse_us`, but never more than OMNIPASS_MAX_PULSE_US. */
void omnipass_init(omnipass_board *board, uint32_t full_pulse_us, uint32_t now);

/* Takes one byte from the host. Returns true if it completes a command that the board accepts. */
bool omnipass_receive(omnipass_board *board, uint8_t byte, uint32_t now);

/* Call on every pass of the loop and put the result on the pins. Only this applies the timeout and ends a kick. */
omnipass_outputs omnipass_update(omnipass_board *board, bool ball_held, uint32_t now);

bool omnipass_report_due(const omnipass_board *board, uint32_t now);

/* Writes the status frame to send to the host. While it reports OMNIPASS_FAULT_KICKER, no kick fires. */
void omnipass_report(omnipass_board *board, const omnipass_status *status, uint32_t now,
                     uint8_t frame[OMNIPASS_STATUS_FRAME_BYTES]);

/* The same for a robot with more senses. Returns how many bytes of `frame` to send. */
uint8_t omnipass_report_senses(omnipass_board *board, const omnipass_status *status, const omnipass_senses *senses,
                               uint32_t now, uint8_t frame[OMNIPASS_SENSES_FRAME_BYTES]);

#ifdef __cplusplus
}
#endif
#endif
