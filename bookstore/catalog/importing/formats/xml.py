"""The records of an XML file, one at a time."""

import html
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import IO, TypeAlias

from lxml import etree

from bookstore.core.errors import Refusal
from bookstore.core.tables.limits import MEGABYTE

Element: TypeAlias = etree._Element
MAX_RECORD_BYTES = 10 * MEGABYTE
_CHUNK_BYTES = 65_536
# XML forbids them, but they come into feeds with blurbs that were pasted from a word processor.
_CONTROLS = bytes(code for code in range(1, 32) if code not in b"\t\n\r\x1b")
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


def xml_records(file: IO[bytes], names: Sequence[str]) -> Iterator[Element]:
    """The elements of these names, in any namespace. Each is emptied after its turn.

    No DTD is loaded and no entity is expanded, so a file can reach nothing outside itself.
    """
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    held = 0
    try:
        for chunk in _chunks(file):
            parser.feed(chunk)
            # Told not to expand entities, lxml stops at an undeclared one without raising.
            for fault in parser.feed_error_log.filter_from_fatals():
                raise _damaged(f"{fault.message}, line {fault.line}")
            held += len(chunk)
            for _, element in parser.read_events():
                yield element
                held = 0
                element.clear()
                _forget_what_precedes(element)
            if held > MAX_RECORD_BYTES:
                raise Refusal(
                    f"The file has over {MAX_RECORD_BYTES // MEGABYTE} MB in one record, "
                    "or between two. Nothing was imported."
                )
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _damaged(error.msg) from None


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    first = file.read(_CHUNK_BYTES)
    rest = iter(partial(file.read, _CHUNK_BYTES), b"")
    if b"\0" in first[:100]:  # In UTF-16, such bytes are halves of letters.
        return chain([first], rest)
    return (chunk.translate(_AS_SPACES) for chunk in chain([first.lstrip()], rest))


def text_of(element: Element) -> str:
    """With any markup inside it. Named characters, such as &euml;, are read as in HTML."""
    if not len(element):
        return (element.text or "").strip()
    if all(child.tag is etree.Entity for child in element):
        parts = (html.unescape(child.text or "") + (child.tail or "") for child in element)
        return "".join([element.text or "", *parts]).strip()
    markup = (etree.tostring(child, encoding="unicode") for child in element)
    return "".join([html.escape(element.text or ""), *markup]).strip()


def _forget_what_precedes(element: Element) -> None:
    for each in (element, *element.iterancestors()):
        while (parent := each.getparent()) is not None and each.getprevious() is not None:
            del parent[0]


def _damaged(cause: str) -> Refusal:
    return Refusal(
        f"The XML is damaged or cut short ({cause.strip()[:200]}). Nothing was imported. "
        "Get the file again from whoever made it."
    )
