"""Robot addresses. A driver is one module with a `parse` function, and one line in the table."""

from collections.abc import Mapping

from hardware.commands import RobotError
from hardware.drivers import serial_port, sim, tcp
from hardware.drivers.driver import Connect

DRIVERS = {
    "sim": ("sim", sim.parse),
    "serial": ("serial:PORT[?baud=N]", serial_port.parse),
    "tcp": ("tcp://HOST:PORT", tcp.parse),
}


def connector(url: str, settings: Mapping[str, str | float] | None = None) -> Connect:
    """Check a robot's address, opening nothing yet."""
    scheme = url.partition(":")[0].lower()
    if scheme not in DRIVERS:
        forms = ", ".join(form for form, _ in DRIVERS.values())
        raise RobotError(f"{url!r} is not a robot address. Use one of: {forms}.")
    form, parse = DRIVERS[scheme]
    try:
        return parse(url)
    except ValueError as error:
        raise RobotError(f"{url!r} is not a robot address. Write it as {form}.") from error
