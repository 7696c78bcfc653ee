"""Opens the ZIP archives that workbooks and Datavyu files are, within a limit on what they unpack to."""

import io
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from console.basics.errors import InputError

MAX_UNPACKED_MB = 200
MAX_MEMBERS = 10_000


def unpack(path: Path, data: bytes) -> dict[str, bytes]:
    """No member is read past its stated size, so one that understates it fails its checksum."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED_MB * 10**6:
                raise InputError(
                    f"{path} unpacks to over the limit of {MAX_UNPACKED_MB} MB or {MAX_MEMBERS:,} files. "
                    "Check that it is the right file."
                )
            return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{path} is damaged or locked ({error}). Save it again, with no password.") from error
