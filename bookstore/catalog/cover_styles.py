"""Which motifs, colours and typefaces suit which genre."""

from functools import lru_cache
from typing import NamedTuple

# Where a motif leaves room for the title: above it, below it, on a label, or inside it.
_MOTIFS_BY_LAYOUT = {
    "sky": "peaks sea forest city hills castle horizon sunrise stems branches stairs arches "
    "balloons bowls dunes lighthouse houses stack sword dragon lamp columns record",
    "foot": "orbit rings keyhole eye venn tiles phases curtain hearts crown compass",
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
_CLOTH = "pine cream oxblood midnight sage rust mist plum mustard petrol blush slate moss sand"

# Shops name their own genres, so the first row with a word that is in the genre's slug wins.
STYLES = {
    "science-fiction sci-fi space": _style(
        "orbit horizon dunes phases rings sunrise stars", f"{_DEEP} soot mustard", "caps caps roman"
    ),
    "dystop": _style("city eye sunrise stairs chevrons", _DARK, "caps"),
    "horror paranormal gothic": _style(
        "branches phases forest eye castle", "soot oxblood plum midnight bone", "roman italic"
    ),
    "fantasy myth": _style(
        "peaks castle forest stars phases laurel sea sword dragon crown compass",
        f"{_DEEP} cream mist soot slate moss sand",
        "roman roman italic",
    ),
    "thriller crime suspense": _style("city lamp rings eye stairs chevrons keyhole", _DARK, "caps"),
    "myster detective": _style(
        "keyhole deco lamp lighthouse branches diamonds bands", _DARK, "roman caps"
    ),
    "romance love chick": _style(
        "stems hearts scallops leaves laurel hills houses stack", _SOFT, "italic"
    ),
    "child picture humo comic graphic young manga": _style(
        "balloons hills sea stars tiles forest houses dragon lighthouse", _BRIGHT, "roman caps"
    ),
    "adventure travel nature": _style(
        "sea peaks hills forest balloons compass dunes", _BRIGHT, "roman caps"
    ),
    "food cook": _style("bowls leaves scallops", _BRIGHT, "roman italic"),
    "drama plays theat": _style("curtain arches bands", _DEEP, "roman italic"),
    "poe": _style("stems phases laurel leaves sea", _SOFT, "italic"),
    "classic": _style("laurel leaves diamonds deco scallops bands stack", _CLOTH, "roman"),
    "histor": _style("laurel arches diamonds deco compass crown sea", _CLOTH, "roman"),
    # Nothing here may be taken for the symbol of one faith.
    "philos relig spirit": _style("sunrise arches laurel leaves", _CLOTH, "roman italic"),
    "music art-": _style("record tiles rings venn", _BOLD, "caps roman"),
    "business econom politic": _style("columns venn tiles bands", _BOLD, "caps roman"),
    "scien psych self": _style("venn tiles rings stairs sunrise bands", _BOLD, "caps roman"),
    "fiction stories biograph memoir": _style(
        "hills sea stems tiles venn bands leaves houses scallops sunrise deco stack lighthouse",
        _CLOTH,
        "roman italic",
    ),
}
_ANY = _style(
    "hills sea stems tiles venn bands leaves arches scallops sunrise deco peaks laurel diamonds "
    "phases rings chevrons houses stack lighthouse dunes compass",
    f"{_CLOTH} cobalt coral",
    "roman italic caps",
)


@lru_cache(maxsize=1024)
def style_for(genre_slug: str | None) -> CoverStyle:
    for words, style in STYLES.items():
        if any(word in (genre_slug or "") for word in words.split()):
            return style
    return _ANY
