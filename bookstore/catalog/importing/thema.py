"""Genres from Thema codes, and from the BIC codes that Thema grew out of."""

from functools import lru_cache

# Each genre, and the starts of its codes. The longest start that fits a code decides.
_SHARED = {
    "Art & Music": "A",
    "Languages": "C E",
    "Essays & Criticism": "D",
    "Poetry": "DC YDP",
    "Drama": "DD",
    "Fiction": "F",
    "Mystery": "FF YFCF",
    "Thriller": "FH YFCB",
    "Adventure": "FJ YFC",
    "Historical Fiction": "FV FJH YFT",
    "Horror": "FK YFD",
    "Science Fiction": "FL YFG",
    "Fantasy": "FM YFH",
    "Erotica": "FP",
    "Romance": "FR",
    "Short Stories": "FYB YFU",
    "Reference": "G",
    "Politics & Society": "J",
    "Psychology": "JM",
    "Education": "JN",
    "Business & Economics": "K",
    "Law": "L",
    "Health": "M VF",
    "Science & Nature": "P R WN",
    "Technology": "T WG",
    "Computing": "U",
    "Self-Help": "V",
    "Religion & Spirituality": "VX",
    "Food & Cooking": "WB",
    "Crafts & Hobbies": "WC WD WF",
    "Humour": "WH YFQ",
    "Home & Garden": "WJ WK WM",
    "History": "WQ",
    "Travel": "WT",
}
_THEMA = {
    "Biography & Memoir": "DN",
    "Essays & Criticism": "DNL DNP DNS DNT",
    "Crime": "DNXC",
    "Classics": "FBC YFA",
    "Dystopian": "FDB YFE",
    "Erotica": "FRX",
    "Humour": "FU",
    "History": "N",
    "Philosophy": "QD",
    "Religion & Spirituality": "QR",
    "Romance": "YFMR",
    "Sport": "S",
    "Graphic Novels": "X",
}
_BIC = {
    "Biography & Memoir": "B",
    "Crime": "BTC",
    "Classics": "FC YFA",
    "Graphic Novels": "FX YFW",
    "History": "HB HD",
    "Philosophy": "HP",
    "Religion & Spirituality": "HR",
    "Sport": "WS",
}
_GENRES = {
    scheme: {
        start: genre
        for table in (_SHARED, own)
        for genre, starts in table.items()
        for start in starts.split()
    }
    for scheme, own in [("thema", _THEMA), ("bic", _BIC)]
}


@lru_cache(maxsize=8192)
def coded_genre(scheme: str, code: str) -> str:
    """Blank for a qualifier, such as a place or a period, and for a general children's subject."""
    starts = (code[:length] for length in range(min(len(code), 4), 0, -1))
    return next(filter(None, map(_GENRES[scheme].get, starts)), "")
