"""What a title holds: a series and volume, a subtitle, and notes in brackets."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from bookstore.catalog.title_notes import companion_words, is_ignorable
from bookstore.core.scripts import UNSPACED_RUN
from bookstore.core.text import fold

_SPELT_NUMBERS = {
    word: number
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx",
        "premier second",
        "eins zwei drei vier",
        "uno dos tres cuatro cinco",
    )
    for number, word in enumerate(words.split(), start=1)
}
_DIGITS = r"\d{1,4}(?:\.\d{1,2})?"
_SPELT = "|".join(_SPELT_NUMBERS)
_NUMBER = rf"(?P<first>{_DIGITS}|{_SPELT})(?:\s*[-–]\s*#?(?P<last>{_DIGITS}))?\b"
# The first mean a volume wherever they stand. The others need a comma, a colon or a bracket before
# them, as "The Jungle Book 2" and "La noche del 10" show.
_VOLUME = (
    r"vol(?:umes?|umen|ym|s)?|tomes?|tomo|band|bd|deel|bind|kötet|cilt|svazek|tập|jilid|том|книга"
    r"|τόμος|כרך|جلد|المجلد|खंड|เล่ม(?:ที่)?"
)
_BOOK = r"books?|bk|buch|boek|bok|livre|libro|livro|księga|kniha|tom|del|osa|díl|t|т|кн"
_ISSUE = r"number|no|nr|n[°º]|№"
_ANY_VOLUME_WORD = f"{_VOLUME}|{_BOOK}|{_ISSUE}"
_SERIES_WORD = r"series|serie|série|saga|trilogy|trilogie|trilogía|chronicles|cycle|reihe|zyklus"
_CJK_NUMBER = r"(?P<first>\d{1,4}|[一二三四五六七八九十百]{1,5})(?:[-–~〜](?P<last>\d{1,4}))?"
_CJK_VOLUME = rf"[第제]?\s*{_CJK_NUMBER}\s*[巻卷册冊권]"


def _patterns(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


# In a bracket: "Discworld, #4", "Book 4 of Discworld", "Discworld Series 4", "Discworld, 4".
_PLACES = _patterns(
    rf"(?P<name>[^;#]*?[^\s,;:#-])[\s,:-]*(?:(?:\b(?:{_ANY_VOLUME_WORD})\.?\s*)?#"
    rf"|(?<!\w)(?P<word>{_ANY_VOLUME_WORD})(?![^\W\d])\.?)\s*{_NUMBER}",
    rf"(?:{_VOLUME}|{_BOOK})\.? #?{_NUMBER} (?:of|in|der|de) (?P<name>[^\W\d][^;]*)$",
    rf"(?P<name>[^;#]+\b(?:{_SERIES_WORD})),? (?=\d{{1,2}}$){_NUMBER}",
    rf"(?P<name>[^;#]*?[^\s\d第제,])[\s,]*{_CJK_VOLUME}$",
    rf"(?P<name>[^;#]*?[^\s\d,;:#-]) ?(?P<word>[,;]) (?=\d{{1,2}}$){_NUMBER}",
)
_BARE_PLACES = _patterns(
    rf"(?P<word>{_ANY_VOLUME_WORD})\.?\s*#?{_NUMBER}", rf"#?(?=\d{{1,3}}$){_NUMBER}", _CJK_VOLUME
)
# In the title itself, after the name of the series: "Preacher, Volume 3: Proud Americans".
_THEN = r"(?:$|\s*(?::|[-–—.] |, (?!\d))\s*)"
_OWN_VOLUMES = _patterns(
    rf"(?:(?:[,:.]| [-–—])? (?:{_VOLUME})|(?:[,:.]| [-–—]) (?P<book>{_BOOK})|,? (?=#)| T(?=0\d))"
    rf"(?![^\W\d])\.? ?#?{_NUMBER}{_THEN}",
    rf"\s*(?<![\d第제一二三四五六七八九十百全共전]){_CJK_VOLUME}(?:$|[\s:：]+)",
)
# Where words have no spaces between them, a number after a space is the volume.
_AFTER_UNSPACED = re.compile(rf"\s(?=\d{{1,3}}$){_NUMBER}")
_ANY_NUMBER = re.compile(rf"[^\x00-/:-\x7f]|[ .#](?:{_SPELT})\b")
_LAST_BRACKET = re.compile(
    r"\(((?:[^()]|\([^()]*\))*)\)$|\[([^\[\]]*)\]$|[（【〔［〈]([^（【〔［〈]*)[）】〕］〉]$"
)
_CLOSINGS = tuple(")]）】〕］〉")
_FURTHER_NOTE = re.compile(r"(?:[,;:]| [-–])? +([^\W\d][^#\d]+)")  # "(Maths, #1, Workbook)"
_LEVEL = re.compile(r"(?:level|stage|grade|year|part|unit|niveau|nivel|stufe|teil) \w{1,2}")
_PART = re.compile(r",? *(part \w+)", re.IGNORECASE)
# Publishers number their lines too, but nobody reads those in order.
_PUBLISHERS_LINE = re.compile(r"book club|classics|harlequin|silhouette|mills (?:&|and) boon", re.I)
_TRAILING_ARTICLE = re.compile(
    r"^([^:(]+), (The|An?|Der|Das|Les?|La|El|Los|Las|Il|Het)(?=$|\s*[:(])", re.IGNORECASE
)
_SUBTITLE = re.compile(r"\s*[:：](?!\d)\s*|\s+[-–—]\s+|--|[;,] or,? ", re.IGNORECASE)


class Title(NamedTuple):
    title: str
    series: str = ""
    volume: float | None = None
    last_volume: float | None = None  # Only a box set has one.


Volumes = tuple[float, float | None]  # The first, and a box set's last.


class TitleParts(NamedTuple):
    """Of "Fables, Vol. 8: Wolves (Workbook) (Paperback)": Fables, Wolves, (8, None), workbook."""

    main: str
    subtitle: str
    volumes: Volumes | None
    notes: frozenset[str]  # Folded, and without those that may be ignored.


@lru_cache(maxsize=4096)
def split_title(text: str) -> Title:
    """ "Mort (Discworld, #4; Death, #1)" is Mort, fourth of Discworld. Other brackets stay."""
    title = " ".join(text[:1000].split())
    if ", " in title:
        title = _TRAILING_ARTICLE.sub(r"\2 \1", title)
    if not _ANY_NUMBER.search(title.lower()):
        return Title(title)
    bare, notes = _brackets(title)
    for start, end, inside in reversed(notes):
        if place := _place(inside):
            rest = title[:start].rstrip()
            if part := _PART.match(inside, place.end()):  # Half of one volume.
                rest = f"{rest}, {part[1]}"
            elif note := _FURTHER_NOTE.fullmatch(inside, place.end()):
                rest = f"{rest} ({note[1]})"
            return Title(rest + title[end:], place["name"], *_volumes(place))
    main, *subtitles = _SUBTITLE.split(bare)
    if own := _own_volume(bare):
        name = bare[: own.start()]
        later = _SUBTITLE.split(name)[1:]
        # "X-Men: Legacy, Vol. 4" names only a series, and "Mort: Discworld, Book 4" a book too.
        if not later or own.end() < len(bare):
            return Title(title, name, *_volumes(own))
        if not re.search(f"(?:{_SERIES_WORD})$", name, re.IGNORECASE):
            names_both = own.groupdict().get("book") and not re.match("An? ", later[-1])
            return Title(title, later[-1] if names_both else name, *_volumes(own))
    if subtitles and (place := _place(subtitles[-1])) and place.end() == len(subtitles[-1]):
        rest = bare.removesuffix(subtitles[-1]).rstrip(" :：-–—")
        if rest and (own or place.re not in (_PLACES[0], _PLACES[-1])):
            return Title(rest + title[len(bare) :], place["name"], *_volumes(place))
    for _, _, inside in notes:
        # "Gezeiten (Band 2)" is called after its series, and "Mort (Book 4)" is not.
        if (place := _bare_place(inside)) and not subtitles:
            word = place.groupdict().get("word") or ""
            if re.fullmatch(_VOLUME, word, re.I) or UNSPACED_RUN.search(main):
                return Title(title, main, *_volumes(place))
    return Title(title)


def later_places(text: str) -> list[str]:
    """Of "Mort (Death, #1; Discworld, #4)", what `split_title` leaves: "Discworld 4"."""
    notes = _brackets(text)[1] if ";" in text else []
    places = (_place(part.strip()) for *_, inside in notes for part in inside.split(";")[1:])
    return [f"{place['name']} {_volumes(place)[0]:g}" for place in places if place]


@lru_cache(maxsize=4096)
def title_parts(title: str) -> TitleParts:
    """For a title that `split_title` gave."""
    bare, brackets = _brackets(title)
    volumes, notes = None, set()
    if own := _own_volume(bare):
        volumes = _volumes(own)
        if "#" in own[0]:  # "Saga #1" is a comic, of which "Saga, Vol. 1" collects six.
            notes.add("issue")
        bare = ": ".join(filter(None, [bare[: own.start()], bare[own.end() :]]))
    for _, _, inside in brackets:
        if not volumes and (place := _bare_place(inside)):
            volumes = _volumes(place)
        else:
            outer, inner = _brackets(inside)  # "(Tides (Paperback))"
            texts = (title_words(text, article=True) for text in [outer, *(n for *_, n in inner)])
            notes.update(note for note in texts if not is_ignorable(note))
    main, *subtitles = _SUBTITLE.split(bare)
    subtitle = " ".join(part for part in subtitles if not _is_label(part))
    return TitleParts(main or bare, subtitle if main else "", volumes, frozenset(notes - {""}))


@lru_cache(maxsize=4096)
def title_key(text: str) -> str:
    """What the titles of a book's editions share. Other books may share it too: see `matching`."""
    parts = title_parts(split_title(text).title)
    return key_of(title_words(f"{parts.main} {parts.subtitle}".strip()), parts.volumes)


def key_of(words: str, volumes: Volumes | None) -> str:
    numbers = " ".join(f"{number:g}" for number in volumes or () if number is not None)
    return (f"{words} vol {numbers}" if numbers else words)[:255]


def title_words(text: str, *, article: bool = False) -> str:
    """Folded, with the signs that tell C from C++ and C# spelt out, and without a first "the"."""
    plain = unicodedata.normalize("NFKC", text.replace("™", ""))
    if "#" in plain:
        plain = re.sub(r"(?<=\w)#", " sharp ", plain)
    words = fold(plain.replace("+", " plus ").replace("&", " and "))
    return (words if article else words.removeprefix("the ")) or text.strip()


def _is_label(subtitle: str) -> bool:
    """As in "Emma: A Novel" and "Emma - Paperback". "Heroes: Pan" may be a book of its own."""
    words = fold(subtitle)
    plainly_one = re.search(r"novel|roman|роман|back\b|cover\b|edition|classics|buch\b", words)
    return bool(plainly_one) and is_ignorable(words)


def _brackets(title: str) -> tuple[str, list[tuple[int, int, str]]]:
    """The title before its closing brackets, and where each starts and ends and what it holds."""
    found: list[tuple[int, int, str]] = []
    while title.endswith(_CLOSINGS) and (last := _LAST_BRACKET.search(title)):
        if not last.start():
            break
        found.insert(0, (last.start(), last.end(), (last[1] or last[2] or last[3] or "").strip()))
        title = title[: last.start()].rstrip()
    return title, found


def _place(text: str) -> re.Match[str] | None:
    """The series and volume that a note gives."""
    found = next(filter(None, (form.match(text) for form in _PLACES)), None)
    if not found or _PUBLISHERS_LINE.search(found["name"]):
        return None
    word = found.groupdict().get("word") or ""
    name = fold(found["name"])
    if _LEVEL.fullmatch(name) or re.fullmatch(_ANY_VOLUME_WORD, found["name"].rstrip("."), re.I):
        return None
    if word and (is_ignorable(name) or companion_words(name.rpartition(" ")[2])):
        return None  # "Folio, no. 12" and "Student's Book 2"
    if re.fullmatch(_ISSUE, word, re.IGNORECASE) and not found["first"][0].isdecimal():
        return None  # "When No One Is Looking"
    is_stock_number = word and _volumes(found)[0] >= 200 and not word.lower().startswith("vol")
    return None if is_stock_number else found


def _bare_place(note: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(note) for form in _BARE_PLACES)), None)


def _own_volume(title: str) -> re.Match[str] | None:
    if not _ANY_NUMBER.search(title.lower()):
        return None
    forms = _OWN_VOLUMES + [_AFTER_UNSPACED] * bool(UNSPACED_RUN.search(title[-7:]))
    found = next(filter(None, (form.search(title, 1) for form in forms)), None)
    name = title[: found.start()] if found else ""
    return found if name.count("(") == name.count(")") else None


def _volumes(place: re.Match[str]) -> Volumes:
    first, last = _number(place["first"]), _number(place["last"] or "0")
    return first, last if last > first else None


def _number(text: str) -> float:
    if text[0].isdecimal():
        return float(text)
    if not text[0].isnumeric():
        # Ignoring case also matches the Turkish "İV" and "ıı", which `lower` leaves unknown.
        return float(_SPELT_NUMBERS[fold(text)])
    total = digit = 0.0
    for value in map(unicodedata.numeric, text):  # 二十三 is two tens and three.
        total, digit = (total + (digit or 1) * value, 0) if value >= 10 else (total, value)
    return total + digit
