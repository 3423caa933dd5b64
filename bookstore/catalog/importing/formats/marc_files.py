"""MARC records from a file in ISO 2709 or MARCXML, one at a time. None stands for a damaged one."""

import logging
from collections.abc import Iterator
from functools import partial
from typing import IO

from pymarc import Field, Indicators, Leader, Record, Subfield
from pymarc.exceptions import PymarcException

from bookstore.catalog.importing.formats.xml import Element, text_of, xml_records
from bookstore.core.errors import Refusal
from bookstore.core.tables.limits import MEGABYTE

_END_OF_RECORD = b"\x1d"
_LEADER_LENGTH = 24

logging.getLogger("pymarc").setLevel(logging.ERROR)  # It warns of every missing indicator.


def binary_records(file: IO[bytes]) -> Iterator[Record | None]:
    """Split at their end marks, so that one wrong length does not lose the rest of the file."""
    rest = b""
    for chunk in iter(partial(file.read, MEGABYTE), b""):
        *records, rest = (rest + chunk).split(_END_OF_RECORD)
        if len(rest) > MEGABYTE:
            raise Refusal("The file has over 1 MB in one record, so it is not MARC.")
        for record in records:
            yield _decoded(record.lstrip(b"\xef\xbb\xbf\r\n ") + _END_OF_RECORD)
    if rest.strip(b"\r\n \x00\x1a"):
        yield None


def _decoded(data: bytes) -> Record | None:
    # Many systems write UTF-8 and leave the leader saying MARC-8. Real MARC-8 with accents is
    # not valid UTF-8, since it has each accent alone, before a plain letter.
    is_utf8 = b"\x1b" not in data and "\ufffd" not in data.decode(errors="replace")
    try:
        return Record(data, force_utf8=is_utf8, hide_utf8_warnings=True)
    except (PymarcException, ValueError, IndexError):
        return None


def xml_marc_records(file: IO[bytes]) -> Iterator[Record | None]:
    for element in xml_records(file, ["record"]):
        # OAI-PMH and SRU wrap each record in one of their own.
        if element.find("{*}leader") is not None or element.find("{*}datafield") is not None:
            yield _from_xml(element)


def _from_xml(element: Element) -> Record:
    record = Record()
    for child in element:
        kind, tag = str(child.tag).rpartition("}")[2], child.get("tag") or ""
        if kind == "leader":
            record.leader = Leader((child.text or "").ljust(_LEADER_LENGTH)[:_LEADER_LENGTH])
        elif kind == "controlfield" and tag.isdecimal():
            record.add_field(Field(tag, data=child.text or ""))
        elif kind == "datafield" and tag.isdecimal():
            indicators = Indicators(child.get("ind1", " "), child.get("ind2", " "))
            subfields = [Subfield(each.get("code") or "", text_of(each)) for each in child]
            record.add_field(Field(tag, indicators, subfields))
    return record
