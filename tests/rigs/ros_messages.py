"""Checks a rosbridge message, field by field, against its ROS definition."""

from base64 import b64decode
from functools import cache

from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

# rosbags carries the standard definitions. Baxter's are in no package, so the fields of the two sent are listed here.
BAXTER = {
    "JointCommand": ["int32 mode", "float64[] command", "string[] names"],
    "EndEffectorCommand": ["uint32 id", "string command", "string args", "string sender", "uint32 sequence"],
}
TIME_FIELDS = {1: {"secs", "nsecs"}, 2: {"sec", "nanosec"}}


@cache
def _definitions(version):
    store = get_typestore(Stores.ROS1_NOETIC if version == 1 else Stores.ROS2_JAZZY)
    for name, fields in BAXTER.items():
        store.register(get_types_from_msg("\n".join(fields), f"baxter_core_msgs/msg/{name}"))
    return {name: dict(fields) for name, (_, fields) in store.fielddefs.items()}


def check_message(kind, message, version):
    """Only a header, which rosbridge fills in, may be left out or incomplete."""
    kind = kind if "/msg/" in kind else kind.replace("/", "/msg/")
    if kind == "builtin_interfaces/msg/Time":
        assert set(message) == TIME_FIELDS[version]
        return
    fields = {k: v for k, v in _definitions(version)[kind].items() if k != "structure_needs_at_least_one_member"}
    assert set(message) <= set(fields), f"{kind} has no {set(message) - set(fields)}"
    assert kind.endswith("Header") or set(fields) - set(message) <= {"header"}, f"{kind} is incomplete"
    for name, value in message.items():
        _check_field(f"{kind}.{name}", fields[name], value, version)


def _check_field(where, definition, value, version):
    node, detail = definition
    if node == Nodetype.NAME:
        check_message(detail, value, version)
    elif node == Nodetype.BASE:
        base = detail[0]
        expected = {"bool": bool, "string": str}.get(base, float if base.startswith("float") else int)
        assert type(value) is expected, f"{where} is not a {base}"
        assert not base.startswith("uint") or 0 <= value < 2 ** int(base[4:]), f"{where} is out of range"
    elif detail[0][1][0] == "uint8":
        b64decode(value, validate=True)
    else:
        assert isinstance(value, list), f"{where} is not a list"
        for item in value:
            _check_field(where, detail[0], item, version)
