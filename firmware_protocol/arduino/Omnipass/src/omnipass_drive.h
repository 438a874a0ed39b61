/* From the body's velocity to each wheel's speed, for a differential drive or omni wheels at any angles. */
#ifndef OMNIPASS_DRIVE_H
#define OMNIPASS_DRIVE_H

#include "omnipass.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The rim's mm/s for one mm/s forward, one mm/s left and one mrad/s of turn. */
typedef struct {
  float per_forward, per_left, per_turn;
} omnipass_wheel;

/* A wheel that touches the floor `ahead_mm` and `left_mm` from the robot's centre. Turning forwards, it pushes the
 * robot towards `push_degrees`, anticlockwise from ahead. Both wheels of a differential drive push towards 0. */
omnipass_wheel omnipass_wheel_at(float ahead_mm, float left_mm, float push_degrees);

/* Writes each wheel's share, from -1 to 1, of its `top_speed` in mm/s. If one cannot keep up, all slow down together,
 * so that the robot keeps its direction. */
void omnipass_mix(const omnipass_outputs *outputs, const omnipass_wheel *wheels, uint8_t count, float top_speed,
                  float *shares);

#ifdef __cplusplus
}
#endif
#endif
