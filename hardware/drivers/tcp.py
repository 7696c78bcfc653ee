"""`tcp://HOST:PORT`. A plain socket, since pyserial's lacks TCP_NODELAY and sleeps when it closes."""

import select
import socket
import struct
import sys
from contextlib import suppress

from hardware.drivers.address import Address
from hardware.drivers.driver import POLL_S, Connect, unreachable
from hardware.drivers.wired import Wired

CONNECT_S = 2.0
_NO_LINGER = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)


class TcpStream:
    def __init__(self, host: str, port: int) -> None:
        try:
            self._socket = socket.create_connection((host, port), CONNECT_S)
        except OSError as error:
            raise unreachable(host, port, error) from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setblocking(False)

    def write(self, data: bytes) -> int:
        return self._socket.send(data)

    def read(self) -> bytes:
        if not select.select([self._socket], [], [], POLL_S)[0]:
            return b""
        if data := self._socket.recv(65536):
            return data
        raise ConnectionError("the robot hung up")

    def close(self) -> None:
        self._socket.close()

    def abort(self) -> None:
        """Close, and throw away what is unsent. Otherwise the system delivers it whenever the network comes back."""
        with suppress(OSError):  # the robot reset the connection first, which threw it away already
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
        self.close()


class BulkStream(TcpStream):
    """For a connection that carries nothing urgent: a write waits until all of it has been taken."""

    def __init__(self, host: str, port: int, patience_s: float) -> None:
        super().__init__(host, port)
        self._socket.settimeout(patience_s)

    def write(self, data: bytes) -> int:
        self._socket.sendall(data)
        return len(data)


def parse(address: Address) -> Connect:
    host, port = address.place()
    if "?" in address.url:
        raise ValueError(address.url)
    return Wired(lambda: TcpStream(host, port))
