"""MARC 21 bibliographic records, with the copies that Koha adds to them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from pymarc import Field, Record

from bookstore.catalog.audiences import Audience, ages_of_grades, audience_named, audience_of_ages
from bookstore.catalog.importing.fields import WITHDRAWN
from bookstore.catalog.importing.formats.cells import (
    NOT_A_BOOK,
    credit,
    genres_among,
    listed,
    surname_last,
    worthwhile_subtitle,
)
from bookstore.catalog.importing.formats.marc_files import binary_records, xml_marc_records
from bookstore.catalog.importing.reading import pages_in_extent
from bookstore.catalog.isbn import isbn13_or_none
from bookstore.core.errors import Refusal
from bookstore.core.importing.formats import RecordFormat, Remarks, Rows
from bookstore.core.tables.table import TableOptions

_TEXT, _NOT_MONOGRAPHS = "at", "abis"  # The leader's types of record, and its levels.
_ROLES = {
    **{"aut": "", "cre": "", "ill": "Illustrator", "art": "Illustrator", "edt": "Editor"},
    **{"com": "Editor", "trl": "Translator", "nrt": "Narrator"},
}
_STATED_ROLES = {
    **{"illustrat": "Illustrator", "pictures": "Illustrator", "translat": "Translator"},
    **{"edit": "Editor", "introduc": "Contributor", "foreword": "Contributor"},
}
_AUDIENCES = {
    **{"a": Audience.YOUNG, "b": Audience.YOUNG, "c": Audience.MIDDLE},
    **{"d": Audience.TEEN, "e": Audience.ADULT},
}
# Words of the Library of Congress's genre terms, and of their forerunners.
_GENRES = {
    "Graphic Novels": "graphic novels|comic books|comics",
    "Science Fiction": "science fiction",
    "Fantasy": "fantasy",
    "Mystery": "detective|mystery",
    "Thriller": "thrillers|suspense|spy (?:fiction|stories)",
    "Horror": "horror|ghost stories",
    "Romance": "romance|love stories",
    "Historical Fiction": "historical fiction",
    "Dystopian": "dystopia",
    "Adventure": "adventure",
    "Humour": "humor",
    "Short Stories": "short stories",
    "Poetry": "poetry|sonnets",
    "Drama": "drama",
    "Biography & Memoir": "(?:auto)?biograph(?:y|ies)|memoirs",
    "Food & Cooking": "cookbooks",
    "Travel": "guidebooks|travel writing",
    "Essays & Criticism": "essays",
}
_GENRE_TERMS = {name: re.compile(rf"\b(?:{words})", re.I) for name, words in _GENRES.items()}
_BINDINGS = {"Paperback": "pbk|paperback|softcover", "Hardback": r"hbk|\bhc\b|hard|cloth"}
_ISBN = re.compile(r"[\dXx][\dXx -]{7,}[\dXx]")
_SET = re.compile(r"\bset\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_VOLUME = re.compile(r"(?:v|vol|volume|bk|book|no)?[.# ]*(\d{1,3})", re.IGNORECASE)
_ABBREVIATION = re.compile(r"(?:\b\w|\b(?:Jr|Sr|Inc|Ltd|Co|etc)|\.)\.$")
_KIND_OF_BOOK = re.compile(r"(?i)\b(?:fiction|stories|tales|books)\b|^fantasy$")
_PICTURE_BOOK_PAGES = 48
_AGE_RANGE = re.compile(r"(\d{1,3}|K)(?:\.\d)?(?: ?(?:-|to) ?(\d{1,3}))?")


def _rows(
    read: Callable[[IO[bytes]], Iterator[Record | None]],
    file: IO[bytes],
    options: TableOptions,
    remarks: Remarks,
) -> Rows:
    owners: dict[str, str] = {}  # The record that each ISBN came with first.
    for number, record in enumerate(read(file), start=1):
        if record is None:
            remarks.refusals[number] = "The record is damaged, or not in MARC-8 or UTF-8."
            continue
        if number == 1 and record.get("200") and not record.get("245"):
            raise Refusal("This is UNIMARC. Export the records as MARC 21, or as CSV.")
        book_id, (title, subtitle) = _id(record), _title(record)
        if record.leader[6] not in _TEXT or record.leader[7] in _NOT_MONOGRAPHS:
            remarks.skip(NOT_A_BOOK, title)
            continue
        row = {"record": book_id, "book_id": book_id}
        row |= _editions(record, book_id, owners, partial(remarks.warn, number))
        if record.leader[5] == "d":
            names = {"isbn": "" if book_id else row["isbn"], "format": ""}
            yield number, row | names | {"quantity": WITHDRAWN}
        else:
            row |= {"title": title, "subtitle": subtitle, "authors": _authors(record)}
            row |= _series(record) | _subjects(record) | _details(record) | _copies(record)
            yield number, row


def _bare(text: str) -> str:
    """Without the punctuation that leads to the next part of a catalogue card."""
    text = " ".join(text.split()).rstrip(" /:;,=")
    return text if _ABBREVIATION.search(text) else text.removesuffix(".").rstrip()


def _all(record: Record, tags: str, codes: str) -> list[str]:
    fields = record.get_fields(*tags.split())
    return [text for field in fields for text in field.get_subfields(*codes) if text.strip()]


def _first(record: Record, tags: str, codes: str) -> str:
    return next(iter(_all(record, tags, codes)), "")


def _control(record: Record, tag: str) -> str:
    return (field.data or "") if (field := record.get(tag)) else ""


def _id(record: Record) -> str:
    """Koha's own number, by which its reports know the book, or else the control number."""
    is_koha = _first(record, "999", "d") and not _first(record, "999", "a")
    return ((is_koha and _first(record, "999", "c")) or _control(record, "001")).strip()


def _title(record: Record) -> tuple[str, str]:
    title = subtitle = before = ""
    for code, text in field.subfields if (field := record.get("245")) else ():
        part = _bare(text.partition(" = ")[0].partition(" / ")[0])
        if code == "a":
            title = part
        elif code == "b" and not before.rstrip().endswith("="):  # Or it is a translation.
            subtitle = part.lstrip(":; ").replace(" : ", ": ")
        elif code == "n":
            volume = _VOLUME.fullmatch(part := part.strip("[]"))
            title += f", Vol. {volume[1]}" if volume else f", {part}"
        elif code == "p":
            title += f": {part}"
        before = text
    return title.replace(" : ", ": "), worthwhile_subtitle(title, subtitle)


def _authors(record: Record) -> str:
    credits = []
    for field in record.get_fields("100", "110", "700"):
        name = " ".join(field.get_subfields("a", "b")).strip().rstrip(",")
        if not name or field.get("t") or field.get("5"):  # Of another work, or of one copy.
            continue
        if field.tag == "110":
            credits.append(credit(_bare(name), "", is_person=False))
        else:
            name = _bare(name) if field.indicator1 == "0" else surname_last(_bare(name))
            credits.append(credit(name, _role(field, _first(record, "245", "c"))))
    return "; ".join(credits)


def _role(field: Field, statement: str) -> str:
    """As the heading gives it. Older records say it only in the title page's own words."""
    if terms := [_bare(term) for term in field.get_subfields("e")]:
        return min(map(_role_named, terms), key=lambda role: (role == "Contributor", role))
    if codes := [code.strip()[-3:] for code in field.get_subfields("4")]:
        return min((_ROLES[code] for code in codes if code in _ROLES), default="Contributor")
    surname, _, given = _bare(field.get("a") or "").partition(", ")
    named_as = f"{given} {surname}" if f"{given} {surname}" in statement else surname
    if field.tag == "100" or not statement:
        return ""
    for place, clause in enumerate(statement.split(";")):
        before, named, _ = clause.partition(named_as or ";")
        if named:
            for word, role in _STATED_ROLES.items():
                if word in before.lower():
                    return role
            return "Contributor" if place else ""
    return "Contributor"


def _role_named(term: str) -> str:
    """Blank for an author. The relators' list has hundreds of terms, and old records abbreviate."""
    term = term.lower()
    if re.fullmatch(r"(?:joint |co-?)?(?:author|auteur|autor|verfasser|creator|writer)\w*", term):
        return ""
    starts = {"ill": "Illustrator", "artist": "Illustrator", "tr": "Translator", "ed": "Editor"}
    starts |= {"compil": "Editor", "narrat": "Narrator"}
    return next((role for start, role in starts.items() if term.startswith(start)), "Contributor")


def _editions(
    record: Record, book_id: str, owners: dict[str, str], warn: Callable[[str], None]
) -> dict[str, str]:
    """Its ISBNs, and the binding of the first. Cancelled ones ($z) are not read."""
    isbns: dict[str, str] = {}
    foreign: dict[str, str] = {}
    for field in record.get_fields("020"):
        if not (found := _ISBN.search(text := field.get("a") or "")):
            continue
        isbn = isbn13_or_none(found[0]) or isbn13_or_none(found[0].split()[0]) or found[0]
        qualifier = " ".join([text, *field.get_subfields("q")])
        if _SET.search(qualifier):
            foreign[isbn] = "a whole set's"
        elif book_id and owners.setdefault(isbn, book_id) != book_id:
            foreign[isbn] = f"already that of the record {owners[isbn]}"
        else:
            isbns.setdefault(isbn, qualifier)
    for isbn, whose in foreign.items():
        if isbns.pop(isbn, None) or not isbns:
            warn(f"The ISBN {isbn} is {whose}. The row was imported without it.")
    qualifier = next(iter(isbns.values()), "").lower()
    binding = next((name for name, words in _BINDINGS.items() if re.search(words, qualifier)), "")
    return {"isbn": "; ".join(isbns), "format": binding}


def _series(record: Record) -> dict[str, str]:
    """The authority's form of its name, or else the book's own. One with a number comes first."""
    found = []
    for tag, code in [("800", "t"), ("830", "a"), ("490", "a"), ("440", "a")]:
        for field in record.get_fields(tag):
            name = _bare((field.get(code) or "").partition(" / ")[0])
            name = re.sub(r" \([^()]*\)$", "", name)  # What tells it from its namesakes.
            numbers = _NUMBER.findall(volume := _bare(field.get("v") or ""))
            if name and name != "Works":
                found.append(
                    {"series": name, "volume": numbers[0] if len(numbers) == 1 else volume}
                )
    return min(found, key=lambda series: not series["volume"], default={})


def _subjects(record: Record) -> dict[str, str]:
    keywords, bisac = [], _all(record, "072", "a") + _all(record, "084", "a")
    for field in record.get_fields("600", "610", "611", "630", "650", "651", "655"):
        terms = [_bare(term) for term in field.get_subfields(*"axyz")]
        if (field.get("2") or "").startswith("bisac"):
            bisac += terms[:1]
        else:
            keywords += [part.strip() for term in terms for part in term.split("--")]
    forms = " | ".join(_all(record, "655", "av") + _all(record, "600 650 651", "v"))
    genres = [code for code in bisac if re.match(r"[A-Z]{3}\d{6}$|[A-Z ,&-]{3,} ?/", code)]
    fixed, topics = _control(record, "008"), [*map(_bare, _all(record, "650", "a"))]
    is_fiction = fixed[33:34] in ("1", "f")
    if is_fiction:  # Older records have the genre among the topics.
        forms = " | ".join([forms, *filter(_KIND_OF_BOOK.search, topics)])
    genres += [name for name, terms in _GENRE_TERMS.items() if terms.search(forms)]
    if not genres:
        genres = ["Fiction"] if is_fiction else genres_among(topics)
    is_juvenile = fixed[22:23] == "j" or "juvenile" in forms.lower()
    is_short = (pages_in_extent(_first(record, "300", "a")) or 0) <= _PICTURE_BOOK_PAGES
    is_picture_book = re.search("(?i)picture books|board books", forms) or (
        is_juvenile and is_short and "ill" in _first(record, "300", "b")
    )
    broad = Audience.YOUNG if is_picture_book else Audience.MIDDLE if is_juvenile else ""
    return {
        "genres": listed(genres),
        "keywords": listed(dict.fromkeys(keywords)),
        "audience": _stated_audience(record) or str(_AUDIENCES.get(fixed[22:23], "")),
        "readership": str(broad),
    }


def _stated_audience(record: Record) -> str:
    """Field 521: ages, school grades, or words. A reading level says how hard, not for whom."""
    notes = {field.indicator1: _bare(field.get("a") or "") for field in record.get_fields("521")}
    for kind in "12":
        if found := _AGE_RANGE.search(notes.get(kind, "")):
            first, last = (int(end.replace("K", "0")) if end else None for end in found.groups())
            ages = (first, last) if kind == "1" else ages_of_grades(first, last)
            return audience_of_ages(*ages)
    words = (text for text in _all(record, "521", "a") if not text.strip()[0].isdigit())
    return next(filter(None, (audience_named(_bare(text)) for text in words)), "")


def _details(record: Record) -> dict[str, str]:
    fixed = _control(record, "008")
    imprints = [field for field in record.get_fields("264") if field.indicator2 == "1"]
    imprint = next(iter([*imprints, *record.get_fields("260")]), None)
    years = re.findall(r"[12]\d{3}", f"{fixed[7:11]} {imprint and imprint.get('c')}")
    # A reprint also gives the year of the original, and a copyright is no later than that.
    original = fixed[11:15] if fixed[6:7] in ("r", "t") and fixed[11:15].isdecimal() else ""
    language = fixed[35:38] if fixed[35:38].isalpha() else _first(record, "041", "a")[:3]
    links = [field for field in record.get_fields("856") if "cover" in str(field).lower()]
    return {
        "description": _first(record, "520", "a"),
        "language": "" if language in ("und", "zxx") else language,
        "publisher": _bare(imprint.get("b") or "").strip("[]") if imprint else "",
        "pages": str(pages_in_extent(_first(record, "300", "a")) or ""),
        "year": original if years and original <= years[0] else "",
        "published_on": next(iter(years), ""),
        "cover_url": next((link.get("u") or "" for link in links if _is_image(link)), ""),
    }


def _is_image(link: Field) -> bool:
    return bool(re.search(r"(?i)\.(?:jpe?g|png|gif|webp)\b|\$qimage", str(link)))


def _copies(record: Record) -> dict[str, str]:
    """Those on the shelf: not withdrawn ($0), lost ($1), kept from loan ($7) or out ($q)."""
    row = {"hidden": "yes"} if _first(record, "942", "n") == "1" else {}
    if copies := [field for field in record.get_fields("952") if field.get("p") or field.get("y")]:
        away = sum(any(each.strip("0 ") for each in c.get_subfields(*"017q")) for c in copies)
        days = [
            day for day in _all(record, "952", "d") if re.fullmatch(r"[12]\d{3}-\d\d-\d\d", day)
        ]
        row |= {"quantity": str(len(copies) - away), "received_on": min(days, default="")}
    return row


MARC = RecordFormat(
    "MARC 21",
    re.compile(rb"\A(?:\xef\xbb\xbf)?\d{5}[a-z ][a-z][^\x1e]{5}\d{5}[^\x1e]{7}[^\x1e]*\x1e"),
    partial(_rows, binary_records),
)
MARCXML = RecordFormat(
    "MARCXML",
    re.compile(
        rb"(?s)\A[^<]{0,9}(?=<).*?(?:loc\.gov/MARC21/slim|<(?:\w+:)?(?:controlfield|datafield) )"
    ),
    partial(_rows, xml_marc_records),
)
