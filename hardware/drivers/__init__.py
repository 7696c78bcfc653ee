"""Robot addresses. A driver is one module with a `parse` function, and one line in the table or an entry point."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module

from hardware.commands import RobotError
from hardware.drivers.address import Address
from hardware.drivers.driver import Connect

ENTRY_POINTS = "hridesk.drivers"
# By scheme: how the address is written, and the module, which is imported only when it is used.
DRIVERS = {
    "sim": ("sim", "sim"),
    "serial": ("serial:PORT[?baud=N]", "serial_port"),
    "tcp": ("tcp://HOST:PORT", "tcp"),
    "ros": ("ros://HOST:PORT", "ros"),
    "baxter": ("baxter://HOST:PORT", "baxter"),
    "nao": ("nao://HOST[:PORT]", "nao"),
    "cue": ("cue", "cue"),
}


def connector(url: str, settings: Mapping[str, str | float] | None = None, gestures: Iterable[str] = ()) -> Connect:
    """Check a robot's address and settings, and that it knows the `gestures`, opening nothing yet."""
    form, parse = _driver(url)
    try:
        return parse(Address(url, settings or {}, tuple(gestures)))
    except ValueError as error:
        raise RobotError(f"{url!r} is not a robot address. Write it as {form}.") from error


def _driver(url: str) -> tuple[str, Callable[[Address], Connect]]:
    scheme = url.partition(":")[0].partition("?")[0].lower()
    if scheme in DRIVERS:
        form, module = DRIVERS[scheme]
        return form, import_module(f"{__name__}.{module}").parse
    from importlib.metadata import entry_points

    plugged = entry_points(group=ENTRY_POINTS)
    if scheme not in plugged.names:
        forms = [form for form, _ in DRIVERS.values()] + [f"{name}:…" for name in sorted(plugged.names)]
        raise RobotError(f"{url!r} is not a robot address. Use one of: {', '.join(forms)}.")
    try:
        return f"the {scheme} driver's documentation says", plugged[scheme].load()
    except Exception as error:
        raise RobotError(f"The {scheme} driver cannot be loaded ({error!r}). Install it again.") from error
