"""Text as it is compared, and as it appears in addresses and messages."""

import re
import unicodedata

from django.utils.text import slugify

# Letters that Unicode does not take apart into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ς": "σ"}
)
# Accents of the Latin, Greek and Cyrillic alphabets, Hebrew and Arabic vowel points, and
# apostrophes. The marks of other scripts make different letters, so they stay.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670'’ʼ`]")
_WORDS = re.compile(r"[\w\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f]+")
_NOT_WORDS = re.compile(r"[^\w\s]")
_LEGAL_SIGNS = re.compile("[®©™]")
_ASCII_WORDS = re.compile("[a-z0-9]+")


def fold(text: str) -> str:
    """The words of a text, blind to case, accents and punctuation: "Brontë’s" gives "brontes"."""
    if text.isascii():
        return " ".join(_ASCII_WORDS.findall(text.lower().replace("'", "").replace("`", "")))
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    if bare.isascii():
        return fold(bare)
    letters = unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
    return " ".join(
        "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in letters).split()
    )


def name_key(name: str) -> str:
    """What two spellings of one name share: "J.K. Rowling" and "J. K. ROWLING" have one key."""
    return (fold(name).replace(" ", "") or name.strip())[:255]


def accented_words(text: str) -> frozenset[str]:
    """The words that `fold` strips of marks, with their marks."""
    if text.isascii():
        return frozenset()
    words = _WORDS.findall(unicodedata.normalize("NFKC", text.casefold()).replace("ё", "е"))
    return frozenset(word for word in words if fold(word) != word)


def accents_clash(one: str, other: str) -> bool:
    """Whether a word has other marks in each, as Bàn and Bạn have. Ban clashes with neither."""
    ours, theirs = accented_words(one), accented_words(other)
    return bool(set(map(fold, ours - theirs)) & set(map(fold, theirs - ours)))


def signs_in(text: str) -> str:
    """The symbols that `fold` drops, and that can be all that tells a sequel: "K-On!!"."""
    plain = unicodedata.normalize("NFKC", _LEGAL_SIGNS.sub("", text))
    signs = (char for char in _NOT_WORDS.findall(plain) if char in "*%" or _is_symbol(char))
    return "".join(signs) + "!" * plain.count("!!")


def _is_symbol(char: str) -> bool:
    return unicodedata.category(char) in ("Sm", "So") and char not in "~|<>\ufffd"


def slug_for(name: str) -> str:
    return slugify(fold(name)[:80], allow_unicode=True) or "untitled"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
