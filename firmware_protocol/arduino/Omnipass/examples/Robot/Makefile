# For Debian's arduino-mk: `make` builds, and `make upload MONITOR_PORT=DEVICE` flashes. The Arduino IDE ignores it.
# For a Leonardo, add BOARD_TAG=leonardo.
TARGET = Robot
BOARD_TAG ?= uno
ARDUINO_DIR = /usr/share/arduino
USER_LIB_PATH = $(realpath ../../..)
ARDUINO_LIBS = Omnipass
OBJDIR ?= build
# Debian 12's Arduino core does not compile without this.
CPPFLAGS += -DDECIMAL_DIG=__DECIMAL_DIG__
include $(ARDUINO_DIR)/Arduino.mk
