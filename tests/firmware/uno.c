/* An Arduino Uno in simavr, which uno.py loads as a shared library and steps. */
#include <stdlib.h>
#include <string.h>

#include <avr_adc.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

#define CYCLES_PER_US 16
#define SAMPLE_US 10
#define PINS 14
#define BUFFER 65536

typedef struct {
  uint64_t now_us, received_at_us, d6_edge_at_us;
  /* 0 for low, 255 for high, and between them the duty of a PWM pin. */
  uint8_t pins[PINS];
  uint32_t sent_count, waiting_count;
  uint8_t sent[BUFFER], waiting[BUFFER];
  avr_t *avr;
  int uart_full, d6_level;
} uno_t;

/* simavr draws no waveform for a phase-correct timer, so duties are read from the timers' registers. */
static const struct { int control, connected, compare; } PWM[PINS] = {
    [3] = {0xB0, 0x20, 0xB4}, [5] = {0x44, 0x20, 0x48},  [6] = {0x44, 0x80, 0x47},
    [9] = {0x80, 0x80, 0x88}, [10] = {0x80, 0x20, 0x8A}, [11] = {0xB0, 0x80, 0xB3},
};

static uint8_t level(const uint8_t *memory, int pin) {
  const int port = pin < 8 ? 0x2B : 0x25, direction = port - 1, bit = 1 << pin % 8;
  if (!(memory[direction] & bit)) return 0;
  if (memory[PWM[pin].control] & PWM[pin].connected) return memory[PWM[pin].compare];
  return memory[port] & bit ? 255 : 0;
}

static avr_irq_t *uart(uno_t *uno, int irq) { return avr_io_getirq(uno->avr, AVR_IOCTL_UART_GETIRQ('0'), irq); }

static void on_byte(avr_irq_t *irq, uint32_t byte, void *context) {
  uno_t *uno = context;
  if (uno->sent_count < BUFFER) uno->sent[uno->sent_count++] = byte;
}

static void on_full(avr_irq_t *irq, uint32_t full, void *context) { ((uno_t *)context)->uart_full = full; }

static void on_room(avr_irq_t *irq, uint32_t value, void *context) { ((uno_t *)context)->uart_full = 0; }

static void on_d6(avr_irq_t *irq, uint32_t value, void *context) {
  uno_t *uno = context;
  if (uno->d6_level != (value & 1)) uno->d6_edge_at_us = uno->avr->cycle / CYCLES_PER_US;
  uno->d6_level = value & 1;
}

static void hush(avr_t *avr, const int level, const char *format, va_list arguments) {}

uno_t *uno_open(const char *elf) {
  elf_firmware_t firmware = {0};
  avr_global_logger_set(hush);
  if (elf_read_firmware(elf, &firmware)) return NULL;
  firmware.frequency = CYCLES_PER_US * 1000000;
  firmware.vcc = firmware.avcc = firmware.aref = 5000;
  uno_t *uno = calloc(1, sizeof *uno);
  uno->avr = avr_make_mcu_by_name("atmega328p");
  avr_init(uno->avr);
  avr_load_firmware(uno->avr, &firmware);
  avr_irq_register_notify(uart(uno, UART_IRQ_OUTPUT), on_byte, uno);
  avr_irq_register_notify(uart(uno, UART_IRQ_OUT_XOFF), on_full, uno);
  avr_irq_register_notify(uart(uno, UART_IRQ_OUT_XON), on_room, uno);
  avr_irq_register_notify(avr_io_getirq(uno->avr, AVR_IOCTL_IOPORT_GETIRQ('D'), 6), on_d6, uno);
  uint32_t no_echo_or_sleep = 0;
  avr_ioctl(uno->avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_echo_or_sleep);
  return uno;
}

/* Returns 1 as soon as a pin changes, 0 at `until_us`, or -1 if the program crashed. */
int uno_run(uno_t *uno, uint64_t until_us) {
  while (uno->now_us < until_us) {
    while (uno->waiting_count && !uno->uart_full) {
      avr_raise_irq(uart(uno, UART_IRQ_INPUT), uno->waiting[0]);
      memmove(uno->waiting, uno->waiting + 1, --uno->waiting_count);
      uno->received_at_us = uno->now_us;
    }
    uno->now_us += SAMPLE_US;
    while (uno->avr->cycle < uno->now_us * CYCLES_PER_US) {
      const int state = avr_run(uno->avr);
      if (state == cpu_Done || state == cpu_Crashed) return -1;
    }
    int changed = 0;
    for (int pin = 2; pin < PINS; pin++) {
      const uint8_t value = level(uno->avr->data, pin);
      changed |= value != uno->pins[pin];
      uno->pins[pin] = value;
    }
    if (changed) return 1;
  }
  return 0;
}

void uno_drive_inputs(uno_t *uno, char port, uint8_t mask, uint8_t levels) {
  avr_ioport_external_t outside = {.name = port, .mask = mask, .value = levels};
  avr_ioctl(uno->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port), &outside);
  for (int bit = 0; bit < 8; bit++) {
    if (mask >> bit & 1) avr_raise_irq(avr_io_getirq(uno->avr, AVR_IOCTL_IOPORT_GETIRQ(port), bit), levels >> bit & 1);
  }
}

void uno_drive_a0(uno_t *uno, uint32_t millivolts) {
  avr_raise_irq(avr_io_getirq(uno->avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), millivolts);
}

void uno_reset(uno_t *uno) { avr_reset(uno->avr); }

/* Sends the program into a jump to itself, as a bug in a team's loop would. */
void uno_hang(uno_t *uno) {
  const uint32_t unused_flash = 0x7000;
  memcpy(uno->avr->flash + unused_flash, "\xFF\xCF", 2);
  uno->avr->pc = unused_flash;
}
