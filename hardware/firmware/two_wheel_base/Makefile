# `make` builds with Debian's arduino-mk, and `make upload MONITOR_PORT=/dev/ttyACM0` writes it to the board.
BOARD_TAG = uno
# Debian's avr-gcc lacks this name, which the Arduino core uses.
CPPFLAGS += -DDECIMAL_DIG=__DECIMAL_DIG__
include /usr/share/arduino/Arduino.mk
