# For Debian's arduino-mk: `make` builds, and `make upload MONITOR_PORT=/dev/ttyACM0` flashes. The Arduino IDE ignores it.
TARGET = Robot
BOARD_TAG ?= uno
ARDUINO_DIR = /usr/share/arduino
USER_LIB_PATH = $(realpath ../../..)
ARDUINO_LIBS = Omnipass
OBJDIR ?= build
# Debian 12's Arduino core does not compile without this.
CPPFLAGS += -DDECIMAL_DIG=__DECIMAL_DIG__
include $(ARDUINO_DIR)/Arduino.mk
