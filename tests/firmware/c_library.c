/* Lets c_library.py hand the library many bytes in one call. */
#include <stddef.h>

#include "omnipass.h"

size_t board_size(void) { return sizeof(omnipass_board); }

size_t receive_all(omnipass_board *board, const uint8_t *data, size_t length, uint32_t now) {
  size_t accepted = 0;
  for (size_t i = 0; i < length; i++) accepted += omnipass_receive(board, data[i], now);
  return accepted;
}
