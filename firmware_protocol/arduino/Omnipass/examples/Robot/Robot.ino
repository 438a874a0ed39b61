// Complete firmware for omnipass. Describe your robot in the first part. Your board's pins are in board.h.
// Never call delay(): the kicker stays on until the loop runs again.
// Never print to Serial: the Pi uses that port, and your text would damage its messages.
#include <omnipass.h>
#include <omnipass_drive.h>

#include "board.h"

// ---- Your robot ----

// #define DIFFERENTIAL_DRIVE

struct Motor {
  uint8_t pwmPin, directionPin;
  float aheadMm, leftMm;  // where the wheel touches the floor, from the robot's centre
  float pushDegrees;      // where it pushes the robot while directionPin is high, anticlockwise from ahead
};

const Motor MOTORS[] = {
#ifdef DIFFERENTIAL_DRIVE
    {PWM_PINS[0], DIRECTION_PINS[0], 0, 150, 0},   // left
    {PWM_PINS[1], DIRECTION_PINS[1], 0, -150, 0},  // right
#else
    {PWM_PINS[0], DIRECTION_PINS[0], 43, 61, 145},    // front left
    {PWM_PINS[1], DIRECTION_PINS[1], -53, 53, 225},   // back left
    {PWM_PINS[2], DIRECTION_PINS[2], -53, -53, 315},  // back right
    {PWM_PINS[3], DIRECTION_PINS[3], 43, -61, 35},    // front right
#endif
};
const float TOP_SPEED_MM_S = 1500;  // the speed of a wheel's rim at full power

const uint32_t FULL_KICK_US = 10000;  // how long the kicker is on for a kick at full power
const uint8_t DRIBBLER_DUTY = 200;    // the dribbler's power, from 0 to 255

// A sensor or button is active when it pulls its pin to ground. So you can leave out any that you do not have.
const struct LineSensor {
  uint8_t pin;
  float ahead, left;  // its direction from the robot's centre, of length 1
} LINE_SENSORS[] = {{LINE_PINS[0], 1, 0}, {LINE_PINS[1], -0.5, 0.866}, {LINE_PINS[2], -0.5, -0.866}};

const uint32_t FULL_BATTERY_MV = 16800;  // your battery's voltage when it is full; 0 if you do not measure it
const uint16_t LOW_BATTERY_MV = 9900;    // below this, the battery is low; 9900 suits three lithium cells

// If you have a gyro, encoders or a ring of infrared sensors, put their newest readings here. Do not wait for them.
omnipass_senses senseMore() {
  omnipass_senses senses = {};
  // senses.has_turn_rate = true, senses.turn_rate = gyroMilliradiansPerSecond;
  // senses.has_velocity = true, senses.forward = forwardMmPerSecond, senses.left = leftMmPerSecond;
  // senses.sees_ir_ball = strength > 0, senses.ir_bearing = bearingMilliradians, senses.ir_strength = strength;
  return senses;
}

// ---- The board ----

const uint8_t MOTOR_COUNT = sizeof MOTORS / sizeof MOTORS[0];
omnipass_board board;
omnipass_wheel wheels[MOTOR_COUNT];
omnipass_outputs driven;
float batteryMv;
uint8_t frame[OMNIPASS_SENSES_FRAME_BYTES], frameLength, frameSent;

const uint32_t DIVIDER_KOHM = DIVIDER_TOP_KOHM + DIVIDER_BOTTOM_KOHM;
static_assert(FULL_BATTERY_MV * DIVIDER_BOTTOM_KOHM / DIVIDER_KOHM <= PIN_MV,
              "This battery would destroy the pin. Fit a larger top resistor, and set DIVIDER_TOP_KOHM in board.h.");

// This does not measure the wheel's speed.
// If you have encoders, make share * TOP_SPEED_MM_S the target of your speed controller.
void driveMotor(const Motor &motor, float share) {
  digitalWrite(motor.directionPin, share > 0);
  analogWrite(motor.pwmPin, (int)(fabs(share) * 255 + 0.5));
}

void drive(const omnipass_outputs &outputs) {
  float shares[MOTOR_COUNT];
  omnipass_mix(&outputs, wheels, MOTOR_COUNT, TOP_SPEED_MM_S, shares);
  for (uint8_t i = 0; i < MOTOR_COUNT; i++) driveMotor(MOTORS[i], shares[i]);
  analogWrite(DRIBBLER_PIN, outputs.dribbler ? DRIBBLER_DUTY : 0);
  driven = outputs;
}

bool isDriven(const omnipass_outputs &outputs) {
  return outputs.forward == driven.forward && outputs.left == driven.left && outputs.turn == driven.turn &&
         outputs.dribbler == driven.dribbler;
}

bool isActive(uint8_t pin) { return digitalRead(pin) == LOW; }

uint32_t readBatteryMv() { return FULL_BATTERY_MV ? readPinMv(BATTERY_PIN) * DIVIDER_KOHM / DIVIDER_BOTTOM_KOHM : 0; }

omnipass_status sense() {
  omnipass_status status = {};
  status.ball_held = isActive(BALL_PIN);
  if (isActive(PLAY_PIN)) status.buttons |= OMNIPASS_BUTTON_PLAY;
  if (isActive(SWITCH_GOAL_PIN)) status.buttons |= OMNIPASS_BUTTON_SWITCH_GOAL;

  float ahead = 0, left = 0;
  for (const LineSensor &sensor : LINE_SENSORS) {
    if (!isActive(sensor.pin)) continue;
    status.on_line = true;
    ahead += sensor.ahead;
    left += sensor.left;
  }
  if (status.on_line) status.line = (int16_t)(atan2(left, ahead) * 1000);

  // A kick makes the voltage drop for a moment. The average over a second does not mistake that for a low battery.
  batteryMv += (readBatteryMv() - batteryMv) * 0.01;
  status.battery = (uint16_t)batteryMv;
  if (FULL_BATTERY_MV && status.battery < LOW_BATTERY_MV) status.faults |= OMNIPASS_FAULT_LOW_BATTERY;
  return status;
}

void report() {
  const omnipass_status status = sense();
  const omnipass_senses senses = senseMore();
  frameLength = omnipass_report_senses(&board, &status, &senses, micros(), frame);
  frameSent = 0;
}

void startLow(uint8_t pin) {
  pinMode(pin, OUTPUT);
  digitalWrite(pin, LOW);
}

void switchOff() {
  digitalWrite(KICKER_PIN, LOW);
  drive(omnipass_outputs{});
}

void setup() {
  startLow(KICKER_PIN);
  startLow(DRIBBLER_PIN);
  for (uint8_t i = 0; i < MOTOR_COUNT; i++) {
    startLow(MOTORS[i].pwmPin);
    startLow(MOTORS[i].directionPin);
    wheels[i] = omnipass_wheel_at(MOTORS[i].aheadMm, MOTORS[i].leftMm, MOTORS[i].pushDegrees);
  }
  switchOff();
  pinMode(BALL_PIN, INPUT_PULLUP);
  pinMode(PLAY_PIN, INPUT_PULLUP);
  pinMode(SWITCH_GOAL_PIN, INPUT_PULLUP);
  for (const LineSensor &sensor : LINE_SENSORS) pinMode(sensor.pin, INPUT_PULLUP);
  batteryMv = readBatteryMv();
  Serial.begin(OMNIPASS_BAUD);
  omnipass_init(&board, FULL_KICK_US, micros());
  startWatchdog();  // Last, because starting a sensor, or a Teensy's port, can take seconds.
}

void loop() {
  feedWatchdog();
  // Read several bytes, to keep up with the Pi. But set a limit, so that a flood of bytes cannot delay the timeout.
  for (uint8_t i = 0; i < OMNIPASS_MAX_ENCODED && Serial.available(); i++) {
    omnipass_receive(&board, Serial.read(), micros());
  }
  const omnipass_outputs outputs = omnipass_update(&board, isActive(BALL_PIN), micros());
  digitalWrite(KICKER_PIN, outputs.solenoid);
  if (!isDriven(outputs)) {
    drive(outputs);
  } else if (omnipass_report_due(&board, micros())) {
    report();
  }
  if (frameSent < frameLength) frameSent += sendWithoutWaiting(frame + frameSent, frameLength - frameSent);
}
