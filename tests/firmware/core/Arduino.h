// Stands in for each board's Arduino core. It declares only what that core has, so a wrong call does not compile.
#pragma once
#include <math.h>
#include <stddef.h>
#include <stdint.h>

enum { LOW, HIGH };
enum { INPUT, OUTPUT, INPUT_PULLUP };
const uint8_t ANALOG_NAMES;  // Such as A0 = 14, A1 = 15, from the compiler's command line.

void pinMode(uint8_t pin, int mode);
void digitalWrite(uint8_t pin, int level);
int digitalRead(uint8_t pin);
void analogWrite(uint8_t pin, int duty);
int analogRead(uint8_t pin);
uint32_t micros();
inline void noInterrupts() {}
inline void interrupts() {}
#ifndef __AVR__
void analogReadResolution(int bits);
#endif

extern struct SerialPort {
  void begin(uint32_t baud);
  int available();
  int read();
  int availableForWrite();
  size_t write(const uint8_t *bytes, size_t count);
#ifdef USBCON
  uint32_t baud();
  bool dtr();
#endif
} Serial;

void watchdogStart(uint32_t microseconds);
void watchdogFeed();

#if defined(__AVR__)
#define WDTO_30MS 32000
inline void wdt_enable(uint32_t timeout) { watchdogStart(timeout); }
inline void wdt_reset() { watchdogFeed(); }

#elif defined(ARDUINO_ARCH_RENESAS)
static struct {
  void begin(uint32_t ms) { watchdogStart(ms <= 43 ? 43690 : ms * 1000); }  // It rounds up to a step of its counter.
  void refresh() { watchdogFeed(); }
} WDT __attribute__((unused));

#elif defined(__IMXRT1062__)
enum { WDOG_CS_UPDATE = 1 << 5, WDOG_CS_EN = 1 << 7, WDOG_CS_CMD32EN = 1 << 13 };
#define WDOG_CS_CLK(n) ((n) << 8)
#define CCM_CCGR5_WDOG3(n) ((n) << 4)
extern uint32_t CCM_CCGR5;
extern struct Register {
  uint32_t value;
  operator uint32_t() const { return value; }
  void operator=(uint32_t written);
} WDOG3_CS, WDOG3_CNT, WDOG3_TOVAL, WDOG3_WIN;

#elif defined(ARDUINO_ARCH_MBED)
namespace mbed {
struct Watchdog {
  static Watchdog get_instance() { return {}; }
  void start(uint32_t ms) { watchdogStart(ms * 1000); }
  void kick() { watchdogFeed(); }
};
}  // namespace mbed
extern struct UsbSerial {
  void send_nb(uint8_t *bytes, uint32_t count, uint32_t *sent, bool now = true);
} _SerialUSB;

#elif defined(ARDUINO_ARCH_RP2040)
static struct {
  void wdt_begin(uint32_t ms) { watchdogStart(ms * 1000); }
  void wdt_reset() { watchdogFeed(); }
} rp2040 __attribute__((unused));

#elif defined(ARDUINO_ARCH_ESP32)
uint32_t analogReadMilliVolts(uint8_t pin);
typedef void (*esp_timer_handle_t)(void *);
struct esp_timer_create_args_t {
  esp_timer_handle_t callback;
  bool skip_unhandled_events;
};
inline void esp_timer_create(const esp_timer_create_args_t *from, esp_timer_handle_t *to) { *to = from->callback; }
void esp_timer_start_periodic(esp_timer_handle_t timer, uint64_t microseconds);
void esp_restart();
#endif
