"""From bytes to text."""

import io
import re
from itertools import islice

import chardet

from bookstore.core.errors import Refusal

# What Excel writes around the world. With Baltic too, short Western files are misread more often.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "mac_roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)


def encoding_of(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if not found:
        raise Refusal("This is not a table. Save it as CSV, TSV or XLSX.")
    plain = is_regional(found) and (data.isascii() or _is_damaged_utf8(data))
    return "utf-8-sig" if plain else found


def is_regional(encoding: str) -> bool:
    return not encoding.lower().startswith(("utf", "ascii"))


def as_text(data: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace", newline="")


def _is_damaged_utf8(data: bytes) -> bool:
    """LibraryThing leaves stray bytes in its UTF-8, and chardet rules UTF-8 out for one."""
    runs = [run[0] for run in islice(re.finditer(rb"[\x80-\xff]+", data), 10_000)]
    return sum("\ufffd" not in run.decode(errors="replace") for run in runs) > len(runs) / 4
