// The stand-in core's behaviour, on a simulated clock. stand_in.py gives each board's facts as macros, and steps it.
#include <Arduino.h>
#include <string.h>

#include <algorithm>

void setup();
void loop();

const int PINS = 64, BUFFER = 65536, PASS_US = 50, BYTE_US = 87;

extern "C" {
struct State {
  uint64_t now_us, restarted_at_us, grounded, misused;  // The last two have one bit for each pin.
  uint32_t battery_pin, pin_mv, hung, host_reads, sent_count, waiting_count;
  uint8_t levels[PINS], sent[BUFFER], waiting[BUFFER];
} state;
}

static int modes[PINS], adc_bits = ADC_BITS, unread;
static uint64_t fed_at, watchdog_us, timer_us, timer_at;
static void (*timer_callback)(void *);

static void require(uint8_t pin, uint64_t able) { state.misused |= (UINT64_C(1) << pin) & ~able; }

void pinMode(uint8_t pin, int mode) {
  require(pin, mode == OUTPUT ? OUTPUT_PINS : PULLUP_PINS);
  modes[pin] = mode;
}

void digitalWrite(uint8_t pin, int level) {
  require(pin, modes[pin] == OUTPUT ? OUTPUT_PINS : 0);
  state.levels[pin] = level ? 255 : 0;
}

int digitalRead(uint8_t pin) { return modes[pin] == INPUT_PULLUP && !(state.grounded >> pin & 1); }

void analogWrite(uint8_t pin, int duty) {
  require(pin, PWM_CAPABLE);
  state.levels[pin] = duty;
}

static uint32_t millivolts(uint8_t pin) {
  require(pin, ADC_PINS);
  return pin == state.battery_pin ? std::min<uint32_t>(state.pin_mv, ADC_MOST_MV) : 0;
}

void analogReadResolution(int bits) { adc_bits = bits; }

int analogRead(uint8_t pin) { return millivolts(pin) * ((1 << adc_bits) - 1) / ADC_MOST_MV; }

uint32_t micros() { return state.now_us; }

void watchdogStart(uint32_t microseconds) { watchdog_us = microseconds, fed_at = state.now_us; }

void watchdogFeed() { fed_at = state.now_us; }

SerialPort Serial;

void SerialPort::begin(uint32_t) { state.now_us += BEGIN_US; }

int SerialPort::available() { return state.waiting_count; }

int SerialPort::read() {
  const int byte = state.waiting[0];
  memmove(state.waiting, state.waiting + 1, --state.waiting_count);
  return byte;
}

// A USB port fills up when the host stops reading it. A UART sends on regardless.
static size_t room() { return IS_UART || state.host_reads ? 64 : std::max(64 - unread, 0); }

static size_t put(const uint8_t *bytes, size_t count) {
  unread = state.host_reads ? 0 : unread + count;
  if (state.host_reads) memcpy(state.sent + state.sent_count, bytes, count), state.sent_count += count;
  return count;
}

int SerialPort::availableForWrite() { return TELLS_ROOM ? room() : 0; }

size_t SerialPort::write(const uint8_t *bytes, size_t count) {
  if (count > room()) state.hung = true;
  if (!TELLS_ROOM) state.now_us += count * BYTE_US;  // These cores wait until the bytes have gone.
  return put(bytes, count);
}

#if defined(USBCON)
uint32_t SerialPort::baud() { return 115200; }
bool SerialPort::dtr() { return state.host_reads; }

#elif defined(__IMXRT1062__)
uint32_t CCM_CCGR5;
Register WDOG3_CS{WDOG_CS_CMD32EN | WDOG_CS_UPDATE}, WDOG3_CNT, WDOG3_TOVAL, WDOG3_WIN;

void Register::operator=(uint32_t written) {
  const bool unlocked = WDOG3_CNT == 0xD928C520 && CCM_CCGR5 & CCM_CCGR5_WDOG3(3);
  if (this == &WDOG3_CNT || unlocked) value = written;
  if (this == &WDOG3_CNT && written == 0xB480A602 && WDOG3_CS & WDOG_CS_CMD32EN) watchdogFeed();
  const bool counts_at_32_khz = (WDOG3_CS & WDOG_CS_CLK(3)) == WDOG_CS_CLK(1);
  if (this == &WDOG3_CS && value & WDOG_CS_EN && counts_at_32_khz) watchdogStart(WDOG3_TOVAL * 1000 / 32);
}

#elif defined(ARDUINO_ARCH_MBED)
UsbSerial _SerialUSB;
void UsbSerial::send_nb(uint8_t *bytes, uint32_t count, uint32_t *sent, bool) {
  *sent = put(bytes, std::min<size_t>(count, room()));
}

#elif defined(ARDUINO_ARCH_ESP32)
uint32_t analogReadMilliVolts(uint8_t pin) { return millivolts(pin); }
void esp_timer_start_periodic(esp_timer_handle_t timer, uint64_t microseconds) {
  timer_callback = timer, timer_us = microseconds, timer_at = state.now_us;
}
void esp_restart() { state.restarted_at_us = state.now_us; }  // Its pins stay as they are.
#endif

extern "C" void start() { setup(); }

// Returns 1 as soon as a pin changes, or 0 at `until_us`. After a restart the sketch does not run again.
extern "C" int run(uint64_t until_us) {
  uint8_t before[PINS];
  memcpy(before, state.levels, PINS);
  while (state.now_us < until_us) {
    state.now_us += PASS_US;
    if (state.restarted_at_us) continue;
    if (watchdog_us && state.now_us - fed_at > watchdog_us) {
      state.restarted_at_us = state.now_us;
      memset(state.levels, 0, PINS);
    } else if (timer_callback && state.now_us - timer_at >= timer_us) {
      timer_at = state.now_us;
      timer_callback(nullptr);
    } else if (!state.hung) {
      loop();
    }
    if (memcmp(before, state.levels, PINS)) return 1;
  }
  return 0;
}
