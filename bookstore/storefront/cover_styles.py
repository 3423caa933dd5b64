"""Which motifs, colours and typefaces suit which genre."""

from functools import lru_cache
from typing import NamedTuple

# Where a motif leaves room for the title: above it, below it, on a label, or inside it.
_MOTIFS_BY_LAYOUT = {
    "sky": "peaks sea forest city hills castle horizon sunrise stems branches stairs arches "
    "balloons bowls",
    "foot": "orbit rings keyhole eye venn tiles phases curtain hearts",
    "plate": "scallops diamonds leaves stars chevrons",
    "frame": "deco laurel bands",
}
LAYOUT_OF_MOTIF = {
    motif: layout for layout, motifs in _MOTIFS_BY_LAYOUT.items() for motif in motifs.split()
}


class CoverStyle(NamedTuple):
    motifs: list[str]
    palettes: list[str]
    faces: list[str]

    @property
    def scenes(self) -> list[str]:
        """The motifs that make a picture by themselves, without a title."""
        return [motif for motif in self.motifs if LAYOUT_OF_MOTIF[motif] == "sky"]


def _style(motifs: str, palettes: str, faces: str) -> CoverStyle:
    return CoverStyle(motifs.split(), palettes.split(), faces.split())


_DEEP = "midnight pine plum oxblood petrol cobalt rust"
_DARK = "soot oxblood midnight bone petrol signal mustard"
_SOFT = "blush sage cream coral mist plum lilac"
_BOLD = "mustard cobalt cream signal petrol bone mist"
_BRIGHT = "mustard mist coral sage cobalt cream lilac"
_CLOTH = "pine cream oxblood midnight sage rust mist plum mustard petrol blush"

# Shops name their own genres, so the first row with a word that is in the genre's slug wins.
STYLES = {
    "science-fiction sci-fi space": _style(
        "orbit horizon phases rings sunrise stars", f"{_DEEP} soot mustard", "caps caps roman"
    ),
    "dystop": _style("city eye sunrise stairs chevrons", _DARK, "caps"),
    "horror paranormal gothic": _style(
        "branches phases forest eye castle", "soot oxblood plum midnight bone", "roman italic"
    ),
    "fantasy myth": _style(
        "peaks castle forest stars phases laurel sea", f"{_DEEP} cream mist", "roman roman italic"
    ),
    "thriller crime suspense": _style("city rings eye stairs chevrons keyhole", _DARK, "caps"),
    "myster detective": _style("keyhole deco stairs branches diamonds bands", _DARK, "roman caps"),
    "romance love chick": _style("stems hearts scallops leaves laurel hills", _SOFT, "italic"),
    "child picture humo comic graphic young manga": _style(
        "balloons hills sea stars tiles forest sunrise", _BRIGHT, "roman caps"
    ),
    "adventure travel nature": _style("sea peaks hills forest balloons", _BRIGHT, "roman caps"),
    "food cook": _style("bowls leaves scallops", _BRIGHT, "roman italic"),
    "drama plays theat": _style("curtain arches bands", _DEEP, "roman italic"),
    "poe": _style("stems phases laurel leaves sea", _SOFT, "italic"),
    "classic histor": _style("laurel leaves arches diamonds deco scallops bands", _CLOTH, "roman"),
    "philos relig spirit": _style("sunrise arches phases laurel rings", _CLOTH, "roman italic"),
    "scien psych self business econom politic art music": _style(
        "venn tiles rings stairs sunrise bands", _BOLD, "caps roman"
    ),
    "fiction stories biograph memoir": _style(
        "hills sea stems tiles venn bands leaves arches scallops sunrise deco",
        _CLOTH,
        "roman italic",
    ),
}
_ANY = _style(
    "hills sea stems tiles venn bands leaves arches scallops sunrise deco peaks laurel diamonds "
    "phases rings chevrons",
    f"{_CLOTH} cobalt coral",
    "roman italic caps",
)


@lru_cache(maxsize=1024)
def style_for(genre_slug: str | None) -> CoverStyle:
    for words, style in STYLES.items():
        if any(word in (genre_slug or "") for word in words.split()):
            return style
    return _ANY
