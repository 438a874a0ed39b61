// Everything that differs from board to board: pins, voltage, analogue input, watchdog and serial port.
// The Arduino IDE's choice of board picks the right parts. For another board, add a branch to each part.
#pragma once
#include <Arduino.h>

#if defined(ARDUINO_ARCH_RP2040) && defined(ARDUINO_ARCH_MBED)
#define PICO_MBED
#endif

// ---- Pins ----
// Motors: front left, back left, back right, front right. Line sensors: ahead, back left, back right.
// The kicker's pin must stay low while the board starts. Do not use an Arduino's pin 13, because it blinks then.

#if defined(__AVR__) || defined(ARDUINO_ARCH_RENESAS) || defined(__IMXRT1062__)  // Uno, Leonardo, Uno R4, Teensy 4
const uint8_t PWM_PINS[] = {5, 6, 9, 10}, DIRECTION_PINS[] = {4, 7, 8, 12}, DRIBBLER_PIN = 3, KICKER_PIN = 2;
const uint8_t BALL_PIN = 11, PLAY_PIN = A1, SWITCH_GOAL_PIN = A2, LINE_PINS[] = {A3, A4, A5}, BATTERY_PIN = A0;
#elif defined(ARDUINO_ARCH_RP2040)  // Pico
const uint8_t PWM_PINS[] = {5, 6, 9, 10}, DIRECTION_PINS[] = {4, 7, 8, 12}, DRIBBLER_PIN = 3, KICKER_PIN = 2;
const uint8_t BALL_PIN = 11, PLAY_PIN = 14, SWITCH_GOAL_PIN = 15, LINE_PINS[] = {18, 19, 20}, BATTERY_PIN = 26;
#elif defined(CONFIG_IDF_TARGET_ESP32)  // 5, 14 and 15 go high while it starts, and 34 to 39 have no pull-up.
const uint8_t PWM_PINS[] = {16, 17, 19, 23}, DIRECTION_PINS[] = {2, 5, 14, 15}, DRIBBLER_PIN = 25, KICKER_PIN = 4;
const uint8_t BALL_PIN = 26, PLAY_PIN = 32, SWITCH_GOAL_PIN = 33, LINE_PINS[] = {13, 18, 27}, BATTERY_PIN = 34;
#elif defined(CONFIG_IDF_TARGET_ESP32S3)
const uint8_t PWM_PINS[] = {5, 6, 9, 10}, DIRECTION_PINS[] = {4, 7, 8, 12}, DRIBBLER_PIN = 16, KICKER_PIN = 2;
const uint8_t BALL_PIN = 11, PLAY_PIN = 14, SWITCH_GOAL_PIN = 15, LINE_PINS[] = {17, 18, 21}, BATTERY_PIN = 1;
#else
#error "This sketch does not know your board. Add its pins, voltage and watchdog to board.h."
#endif

// ---- Voltage, and the battery's divider ----

#if defined(__AVR__) && F_CPU > 8000000 || defined(ARDUINO_ARCH_RENESAS)
const uint32_t PIN_MV = 5000, DIVIDER_TOP_KOHM = 30;
#else
const uint32_t PIN_MV = 3300, DIVIDER_TOP_KOHM = 100;
#endif
const uint32_t DIVIDER_BOTTOM_KOHM = 10;

inline uint32_t readPinMv(uint8_t pin) {
#if defined(ARDUINO_ARCH_ESP32)
  return analogReadMilliVolts(pin);  // Its 12-bit readings are not proportional to the voltage.
#elif defined(__AVR__)
  return analogRead(pin) * PIN_MV / 1023;
#else
  analogReadResolution(12);
  return analogRead(pin) * PIN_MV / 4095;
#endif
}

// ---- The watchdog, which restarts a board whose loop has hung for about 30 ms ----

void switchOff();
const uint32_t WATCHDOG_MS = 30;

#if defined(__AVR__)
#include <avr/wdt.h>
inline void startWatchdog() { wdt_enable(WDTO_30MS); }
inline void feedWatchdog() {
#ifdef USBCON
  // To upload to a Leonardo or Micro, the IDE closes its port at 1200 baud, and the watchdog must then restart it.
  if (Serial.baud() == 1200 && !Serial.dtr()) return;
#endif
  wdt_reset();
}

#elif defined(ARDUINO_ARCH_RENESAS)
#include <WDT.h>
inline void startWatchdog() { WDT.begin(WATCHDOG_MS); }
inline void feedWatchdog() { WDT.refresh(); }

#elif defined(__IMXRT1062__)  // The core has no call for it. Of the chip's watchdogs, only the third is quick enough.
inline void startWatchdog() {
  CCM_CCGR5 |= CCM_CCGR5_WDOG3(3);
  noInterrupts();  // It stays unlocked for a few cycles only.
  if (WDOG3_CS & WDOG_CS_CMD32EN) {
    WDOG3_CNT = 0xD928C520;
  } else {
    WDOG3_CNT = 0xC520;
    WDOG3_CNT = 0xD928;
  }
  WDOG3_WIN = 0;
  WDOG3_TOVAL = WATCHDOG_MS * 32;
  WDOG3_CS = WDOG_CS_EN | WDOG_CS_CLK(1) | WDOG_CS_CMD32EN | WDOG_CS_UPDATE;  // Clock 1 ticks at 32 kHz.
  interrupts();
}
inline void feedWatchdog() { WDOG3_CNT = 0xB480A602; }

#elif defined(PICO_MBED)
#include <mbed.h>
inline void startWatchdog() { mbed::Watchdog::get_instance().start(WATCHDOG_MS); }
inline void feedWatchdog() { mbed::Watchdog::get_instance().kick(); }

#elif defined(ARDUINO_ARCH_RP2040)
inline void startWatchdog() { rp2040.wdt_begin(WATCHDOG_MS); }
inline void feedWatchdog() { rp2040.wdt_reset(); }

#elif defined(ARDUINO_ARCH_ESP32)  // Its own watchdog takes seconds, and its pins can stay on through a restart.
#include <esp_system.h>
#include <esp_timer.h>
static volatile bool watchdogFed = true;
inline void checkWatchdog(void *) {
  if (!watchdogFed) {
    switchOff();
    esp_restart();
  }
  watchdogFed = false;
}
inline void startWatchdog() {
  esp_timer_create_args_t arguments = {};
  arguments.callback = checkWatchdog;
  arguments.skip_unhandled_events = true;
  esp_timer_handle_t timer;
  esp_timer_create(&arguments, &timer);
  esp_timer_start_periodic(timer, WATCHDOG_MS * 1000 * 2 / 3);
}
inline void feedWatchdog() { watchdogFed = true; }
#endif

// ---- The serial port ----

#ifdef PICO_MBED
#include <USB/PluggableUSBSerial.h>
#endif

// Returns how many bytes it sent. Waiting for room would delay the timeout and the end of a kick.
inline uint8_t sendWithoutWaiting(uint8_t *bytes, uint8_t count) {
#if defined(PICO_MBED)  // Here and on an Uno R4 WiFi, availableForWrite() is always 0.
  uint32_t sent = 0;
  _SerialUSB.send_nb(bytes, count, &sent);
  return sent;
#elif defined(ARDUINO_UNOR4_WIFI)  // Its port never fills up, and one byte takes under 0.1 ms.
  return count ? Serial.write(bytes, 1) : 0;
#else
  const int room = Serial.availableForWrite();
  return room > 0 ? Serial.write(bytes, room < count ? room : count) : 0;
#endif
}
