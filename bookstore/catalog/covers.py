"""The generated cover. Its artwork is in motifs.svg and its colours are in covers.css."""

import re
import unicodedata
import zlib
from functools import cache, lru_cache
from typing import NamedTuple

from django.templatetags.static import static

from bookstore.catalog.cards import BookCard
from bookstore.catalog.cover_styles import LAYOUT_OF_MOTIF, style_for

# In hundredths of the cover's width, as the classes z0 to z6 of covers.css set them.
TYPE_SIZES = (17, 14.5, 12.5, 11, 9.5, 8, 6.8)
SMALLEST = len(TYPE_SIZES) - 1
ROOM_FOR_TITLE = {"sky": (82, 44), "foot": (82, 42), "plate": (62, 44), "frame": (68, 52)}
# In ems, with some to spare: narrow letters, most letters, broad ones, and M and W. The face "caps"
# is the device's own, so it allows for the widest in common use, DejaVu Sans.
LETTER_WIDTHS = {
    "roman": (0.39, 0.57, 0.72, 0.92),
    "italic": (0.36, 0.54, 0.68, 0.88),
    "caps": (0.42, 0.79, 0.88, 1.13),
}
SPACE = 0.26
LINE_HEIGHT = 1.06
LONGEST_TITLE = 70

_SUBTITLE = re.compile(r":\s|\s\(|\s/\s|;\s")
# A line may break after any Chinese or Japanese character.
_WORD = re.compile(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff-]+-?")


class CoverDesign(NamedTuple):
    classes: str  # Layout, palette, typeface and type size.
    motif: str
    title: str
    author: str

    @property
    def artwork(self) -> str:
        return artwork(self.motif)


def design_for(book: BookCard) -> CoverDesign:
    style = style_for(book.genre_slug)
    # The books of a series share a design and differ in colour, as a publisher would have it.
    seed = f"series {book.series_id}" if book.series_id else f"book {book.id}"
    design = zlib.crc32(seed.encode())
    motif = style.motifs[design % len(style.motifs)]
    face = style.faces[design // 97 % len(style.faces)]
    palette = style.palettes[book.id % len(style.palettes)]
    mirrored = " mirrored" if book.id // 3 % 2 else ""
    layout = LAYOUT_OF_MOTIF[motif]
    title = short_title(book.title)
    if face == "caps" and _size(title, layout, face) == SMALLEST:
        face = "roman"  # Which is narrower.
    classes = f"{layout} {palette} {face} z{_size(title, layout, face)}{mirrored}"
    return CoverDesign(classes, motif, title, book.byline.partition(", ")[0])


@cache
def artwork(motif: str) -> str:
    return f"{static('catalog/motifs.svg')}#{motif}"


def short_title(title: str) -> str:
    """Without its subtitle, unless the whole is brief."""
    if len(title) > 28:
        title = _SUBTITLE.split(title, maxsplit=1)[0] or title
    return title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1].rstrip()}…"


@lru_cache(maxsize=4096)
def _size(title: str, layout: str, face: str) -> int:
    """The largest type in which the title fits with no word broken."""
    width, height = ROOM_FOR_TITLE[layout]
    words = [sum(_width(letter, face) for letter in word) for word in _WORD.findall(title)]
    for step, size in enumerate(TYPE_SIZES):
        line = width / size
        if max(words, default=0) <= line and _lines(words, line) * size * LINE_HEIGHT <= height:
            return step
    return SMALLEST


def _width(letter: str, face: str) -> float:
    narrow, usual, broad, widest = LETTER_WIDTHS[face]
    if unicodedata.east_asian_width(letter) == "W":
        return 1.05
    if letter in "IJij.,:;'’-" or (face != "caps" and letter in "flrt"):
        return narrow
    is_broad = letter.upper() in "DGHNOQU" if face == "caps" else letter.isupper()
    return widest if letter in "mwMW" else broad if is_broad else usual


def _lines(words: list[float], line: float) -> int:
    count, used = 1, 0.0
    for word in words:
        if used + word > line:
            count, used = count + 1, 0
        used += word + SPACE
    return count
