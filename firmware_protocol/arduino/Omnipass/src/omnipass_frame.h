/* Frames on a byte stream: a zero, COBS of the payload and its CRC-32, a zero. */
#ifndef OMNIPASS_FRAME_H
#define OMNIPASS_FRAME_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OMNIPASS_MAX_ENCODED 48
/* Two zeros, one COBS byte and the CRC. */
#define OMNIPASS_FRAME_OVERHEAD 7

/* Starts as all zeros. */
typedef struct {
  uint8_t bytes[OMNIPASS_MAX_ENCODED];
  uint8_t length;
} omnipass_deframer;

/* Writes length + OMNIPASS_FRAME_OVERHEAD bytes to `frame`, and returns that count. `length` is at most 43. */
uint8_t omnipass_frame(const uint8_t *payload, uint8_t length, uint8_t *frame);

/* If `byte` ends an intact frame, returns its payload's length, else 0. The payload is in `bytes` until the next call. */
uint8_t omnipass_deframe(omnipass_deframer *deframer, uint8_t byte);

#ifdef __cplusplus
}
#endif
#endif
