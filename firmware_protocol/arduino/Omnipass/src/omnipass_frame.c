#include "omnipass_frame.h"

#include <string.h>

#define CRC_BYTES 4
#define TOO_LONG (OMNIPASS_MAX_ENCODED + 1)

static void put_crc(const uint8_t *payload, uint8_t length, uint8_t *out) {
  uint32_t crc = UINT32_C(0xFFFFFFFF);
  for (uint8_t i = 0; i < length; i++) {
    crc ^= payload[i];
    for (uint8_t bit = 0; bit < 8; bit++) crc = (crc & 1) ? (crc >> 1) ^ UINT32_C(0xEDB88320) : crc >> 1;
  }
  for (uint8_t i = 0; i < CRC_BYTES; i++, crc >>= 8) out[i] = (uint8_t)~crc;
}

uint8_t omnipass_frame(const uint8_t *payload, uint8_t length, uint8_t *frame) {
  const uint8_t last = (uint8_t)(length + OMNIPASS_FRAME_OVERHEAD - 1);
  frame[0] = frame[1] = frame[last] = 0;
  memcpy(frame + 2, payload, length);
  put_crc(payload, length, frame + 2 + length);
  /* COBS: each zero between the delimiters becomes the distance to the next one. */
  uint8_t next_zero = last;
  for (uint8_t i = (uint8_t)(last - 1); i > 0; i--) {
    if (frame[i] != 0) continue;
    frame[i] = (uint8_t)(next_zero - i);
    next_zero = i;
  }
  return (uint8_t)(last + 1);
}

static uint8_t decode_in_place(uint8_t *bytes, uint8_t length) {
  if (length <= 1 + CRC_BYTES || length == TOO_LONG) return 0;
  for (uint8_t i = 0; i < length;) {
    const uint8_t distance = bytes[i];
    if (distance > length - i) return 0;
    bytes[i] = 0;
    i = (uint8_t)(i + distance);
  }
  memmove(bytes, bytes + 1, length - 1u);
  const uint8_t payload_length = (uint8_t)(length - 1 - CRC_BYTES);
  uint8_t crc[CRC_BYTES];
  put_crc(bytes, payload_length, crc);
  return memcmp(crc, bytes + payload_length, CRC_BYTES) == 0 ? payload_length : 0;
}

uint8_t omnipass_deframe(omnipass_deframer *deframer, uint8_t byte) {
  const uint8_t length = deframer->length;
  if (byte == 0) {
    deframer->length = 0;
    return decode_in_place(deframer->bytes, length);
  }
  if (length < OMNIPASS_MAX_ENCODED) deframer->bytes[length] = byte;
  if (length < TOO_LONG) deframer->length++;
  return 0;
}
