"""`serial:PORT[?baud=N][&usb=ID]`, through pyserial."""

import errno
import os
import re
from urllib.parse import quote

import serial
from msgspec import Struct
from serial.tools import list_ports

from hardware.commands import RobotError
from hardware.drivers.address import Address
from hardware.drivers.driver import POLL_S, Connect
from hardware.drivers.wired import Wired

DEFAULT_BAUD = 115200
# Enough for the longest line to leave the UART. With a time-out of 0, pyserial spins for ever on a full buffer.
WRITE_S = 0.05

_URL = re.compile(
    r"serial:(?://)?(?P<port>[^?\0]+)(?:[?&]baud=(?P<baud>[1-9]\d{1,6})|[?&]usb=(?P<usb>[^&?]+))*", re.IGNORECASE
)
_BUSY = "is in use. Close the other program that has it open"
_ADVICE = {
    errno.ENOENT: "does not exist. Check the cable and the port's name",
    errno.EACCES: "is not open to this user. On Linux, join the dialout group",
    errno.EBUSY: _BUSY,
    errno.EAGAIN: _BUSY,
}


class SerialStream:
    def __init__(self, port: str, baud: int) -> None:
        try:
            self._port = serial.Serial(port, baud, timeout=POLL_S, write_timeout=WRITE_S, exclusive=True)
        except (OSError, ValueError) as error:
            advice = _ADVICE.get(
                getattr(error, "errno", 0), f"cannot be opened ({error}). Check that no other program has it open"
            )
            raise RobotError(f"The serial port {port} {advice}.") from error

    def write(self, data: bytes) -> int:
        return self._port.write(data) or 0

    def read(self) -> bytes:
        try:
            return self._port.read(self._port.in_waiting or 1)
        except OSError as error:  # pyserial's own words for this mean little to an operator
            raise ConnectionError("the serial port has gone") from error

    def close(self) -> None:
        self._port.close()


class FoundPort(Struct, frozen=True):
    """`usb` is the maker, product and serial number, which stay the same when the system renames the port."""

    device: str
    title: str
    usb: str

    @property
    def url(self) -> str:
        return f"serial:{self.device}" + (f"?usb={self.usb}" if self.usb else "")


def ports() -> list[FoundPort]:
    """This computer's serial ports, those on USB first."""
    found = []
    for port in list_ports.comports():
        serial_number = f":{quote(port.serial_number, safe='')}" if port.serial_number else ""
        usb = "" if port.vid is None else f"{port.vid:04X}:{port.pid or 0:04X}{serial_number}"
        found.append(FoundPort(port.device, "Serial port" if port.description == "n/a" else port.description, usb))
    return sorted(found, key=lambda port: (not port.usb, port.device))


class _Finder:
    """Follows one USB device from port to port. Unless told which, it is the one first opened."""

    def __init__(self, device: str, baud: int, usb: str) -> None:
        self._device, self._baud, self._usb = device, baud, usb

    def open(self) -> SerialStream:
        present = ports()
        if self._usb:
            self._device = self._choose([port.device for port in present if port.usb.lower() == self._usb.lower()])
        stream = SerialStream(self._device, self._baud)
        real = os.path.realpath(self._device)
        self._usb = self._usb or next((port.usb for port in present if port.device in (self._device, real)), "")
        return stream

    def _choose(self, devices: list[str]) -> str:
        if {self._device, os.path.realpath(self._device)} & set(devices):
            return self._device
        if not devices:
            raise RobotError(f"The USB device that was on {self._device} is not plugged in. Check the cable.")
        if len(devices) > 1:
            raise RobotError(f"The devices on {' and '.join(devices)} look alike. Unplug all but the robot.")
        return devices[0]


def parse(address: Address) -> Connect:
    parts = _URL.fullmatch(address.url)
    if not parts:
        raise ValueError(address.url)
    return Wired(_Finder(parts["port"], int(parts["baud"] or DEFAULT_BAUD), parts["usb"] or "").open)
