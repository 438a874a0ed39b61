#include "omnipass_drive.h"

#include <math.h>

#define RADIANS_PER_DEGREE 0.017453293f

omnipass_wheel omnipass_wheel_at(float ahead_mm, float left_mm, float push_degrees) {
  omnipass_wheel wheel;
  wheel.per_forward = cosf(push_degrees * RADIANS_PER_DEGREE);
  wheel.per_left = sinf(push_degrees * RADIANS_PER_DEGREE);
  wheel.per_turn = (ahead_mm * wheel.per_left - left_mm * wheel.per_forward) / 1000;
  return wheel;
}

void omnipass_mix(const omnipass_outputs *outputs, const omnipass_wheel *wheels, uint8_t count, float top_speed,
                  float *shares) {
  const float forward = outputs->forward, left = outputs->left, turn = outputs->turn;
  float fastest = top_speed;
  for (uint8_t i = 0; i < count; i++) {
    shares[i] = forward * wheels[i].per_forward + left * wheels[i].per_left + turn * wheels[i].per_turn;
    if (fabsf(shares[i]) > fastest) fastest = fabsf(shares[i]);
  }
  for (uint8_t i = 0; i < count; i++) shares[i] = top_speed > 0 ? shares[i] / fastest : 0;
}
