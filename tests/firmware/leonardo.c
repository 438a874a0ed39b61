/* Plays the Arduino IDE to a Leonardo in simavr: opens its USB port at 1200 baud, and closes it again.
 * Prints whether the chip restarted while the port was open and after it closed, and the bootloader's key. */
#include <stdio.h>

#include <avr_usb.h>
#include <sim_avr.h>
#include <sim_elf.h>

#define CYCLES_PER_MS 16000
#define KEY_ADDRESS 0x800

static avr_t *avr;

static int restarts_within(int ms) {
  for (const avr_cycle_count_t end = avr->cycle + (avr_cycle_count_t)ms * CYCLES_PER_MS; avr->cycle < end;) {
    avr_run(avr);
    if (avr->pc == 0) return 1;
  }
  return 0;
}

static void transfer(uint32_t kind, uint8_t *bytes, uint32_t count) {
  struct avr_io_usb packet = {.pipe = 0, .sz = count, .buf = bytes};
  avr_ioctl(avr, kind, &packet);
  restarts_within(1);
}

static void request(uint8_t code, uint8_t value, uint8_t *data, uint8_t count) {
  uint8_t setup[8] = {0x21, code, value, 0, 0, 0, count, 0}, answer[64];
  transfer(AVR_IOCTL_USB_SETUP, setup, sizeof setup);
  if (count) transfer(AVR_IOCTL_USB_WRITE, data, count);
  transfer(AVR_IOCTL_USB_READ, answer, 0);
}

int main(int count, char **words) {
  enum { SET_LINE_CODING = 0x20, SET_DTR = 0x22 };
  uint8_t at_1200_baud[7] = {1200 & 0xFF, 1200 >> 8, 0, 0, 0, 0, 8};
  elf_firmware_t firmware = {0};
  if (elf_read_firmware(words[1], &firmware)) return 1;
  firmware.frequency = CYCLES_PER_MS * 1000;
  firmware.vcc = firmware.avcc = firmware.aref = 5000;
  avr = avr_make_mcu_by_name("atmega32u4");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);

  int early = restarts_within(50);
  avr_ioctl(avr, AVR_IOCTL_USB_RESET, NULL);
  early |= restarts_within(5);
  request(SET_DTR, 1, NULL, 0);
  request(SET_LINE_CODING, 0, at_1200_baud, sizeof at_1200_baud);
  early |= restarts_within(200);
  request(SET_DTR, 0, NULL, 0);
  const int late = restarts_within(300);
  printf("%d %d %02x%02x\n", early, late, avr->data[KEY_ADDRESS], avr->data[KEY_ADDRESS + 1]);
  return 0;
}
