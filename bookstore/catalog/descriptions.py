"""A book's description: safe HTML on the way in, plain text where HTML will not do."""

import html
import re

import nh3

_TAGS = {"p", "br", "b", "strong", "i", "em", "ul", "ol", "li", "blockquote"}
_SANITISER = nh3.Cleaner(tags=_TAGS, attributes={"*": set()})
_ANY_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_OTHER_BLOCK_END = re.compile(r"</(?:div|h[1-6]|tr)>", re.IGNORECASE)
_BREAK = re.compile(r"<(?:br|/?p|/?li|/?blockquote)>")


def safe_html(text: str) -> str:
    """Keeps paragraphs, lists and emphasis, and nothing that runs, links or loads.

    The line breaks of plain text are kept too. Its own result comes back unchanged.
    """
    text = text.replace("\r\n", "\n").replace("\x00", "").strip()
    cleaned = _SANITISER.clean(_OTHER_BLOCK_END.sub("<br>", text)).strip()
    if not plain_text(cleaned):
        return ""
    return cleaned if _ANY_TAG.search(cleaned) else cleaned.replace("\n", "<br>")


def plain_text(description: str) -> str:
    """A stored description on one line. The result is text: escape it like any other."""
    return " ".join(html.unescape(_ANY_TAG.sub("", _BREAK.sub(" ", description))).split())
