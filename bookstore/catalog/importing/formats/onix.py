"""ONIX for Books, 2.1 and 3, in reference or short tags. The codes are those of EDItEUR's lists."""

import re
from typing import IO

from django.utils import timezone

from bookstore.catalog.audiences import Audience, ages_of_grades, audience_named, audience_of_ages
from bookstore.catalog.importing.fields import UNCOUNTED, WITHDRAWN
from bookstore.catalog.importing.formats.cells import (
    NOT_A_BOOK,
    credit,
    listed,
    surname_last,
    worthwhile_subtitle,
)
from bookstore.catalog.importing.formats.onix_tags import Group, Tags
from bookstore.catalog.importing.formats.xml import xml_records
from bookstore.core.importing.formats import RecordFormat, Remarks, Rows
from bookstore.core.models import Shop
from bookstore.core.tables.table import TableOptions
from bookstore.core.text import counted

_DELETE, _TESTS = "05", ("88", "89")
_NOT_BOOKS = {
    **{"F": "film", "M": "microform", "P": "printed goods", "PC": "calendar", "PD": "cards"},
    **{"V": "video", "X": "trade material", "Z": "merchandise"},
}
_FORMS = {
    **{"BB": "Hardback", "BC": "Paperback", "BE": "Spiral bound", "BG": "Leather bound"},
    **{"BH": "Board book", "DG": "E-book", "E": "E-book", "A": "Audiobook", "C": "Map"},
    **dict.fromkeys(["S", "WW", "WX"], "Set"),
}
_ROLES = {
    **dict.fromkeys(["A01", "A02", "A03", "A14", "A38", "B05", "B07", "C01"], ""),
    **dict.fromkeys(["A07", "A12", "A35", "A40"], "Illustrator"),
    **dict.fromkeys(["B01", "B02", "B10", "B11", "B12", "B13", "C02"], "Editor"),
    **dict.fromkeys(["B06", "B08"], "Translator"),
    **dict.fromkeys(["E03", "E07"], "Narrator"),
}
_NAME_PARTS = ("NamesBeforeKey", "PrefixToKey", "KeyNames", "NamesAfterKey", "SuffixToKey")
_SCHEMES = {"10": "genres", "12": "bic", "17": "bic", "93": "thema", "98": "thema"}
_KEYWORDS = ("04", "20")  # The Library of Congress's headings, and the publisher's own.
_GRADES = {"P": -1, "K": 0}
# What a customer pays: with tax, without it, then the prices before publication.
_RETAIL_PRICES = ["04", "02", "42", "03", "01", "41", "", "24", "22", "23", "21"]
_AVAILABLE = {"20", "21", "22", "23", "IP", "MD", "TO", "WR"}
_NOT_SAID = {"", "97", "98", "99", "CS"}
_OUT_OF_PRINT = {"01", "06", "07", "08", "11"}
_AUDIENCES = {
    **dict.fromkeys(["01", "05", "06", "08"], Audience.ADULT.value),
    "02": Audience.MIDDLE.value,
    "03": Audience.TEEN.value,
}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_PLACE_IN_TITLE = re.compile(r"(?P<title>.+): (?P<series>[^:]+?) (?P<volume>\d{1,3})")


def _rows(file: IO[bytes], options: TableOptions, remarks: Remarks) -> Rows:
    tags, header, number = Tags(), Group(), 0
    supply = _Supply(Shop.load().currency)
    for element in xml_records(file, ["Header", "header", "Product", "product"]):
        product = tags.read(element, Group())
        if str(element.tag).endswith("eader"):
            header = product
            continue
        number += 1
        isbn, (title, subtitle) = _isbn(product), _title(product)
        if product.text("NotificationType") in _TESTS:
            remarks.skip("a test record", title)
        elif goods := _other_goods(product):
            remarks.skip(NOT_A_BOOK, f"{title or isbn} ({goods})")
        elif product.text("NotificationType") == _DELETE:
            yield number, {"record": isbn, "isbn": isbn, "quantity": WITHDRAWN}
        else:
            row = {"record": isbn, "isbn": isbn, "title": title, "subtitle": subtitle}
            row |= _series(product) | _subjects(product) | _audience(product)
            row |= _details(product, header) | supply.read(product, header)
            if warning := _take_volume_from_title(row):
                remarks.warn(number, warning)
            yield number, row
    if remarks.skipped:
        remarks.notes.append(f"The feed has {counted(number, 'record')} in all.")
    if foreign := supply.other_currencies:
        remarks.notes.append(
            f"{counted(supply.unpriced, 'product')} had no price in {supply.currency}, your "
            f"shop's currency, but only in {', '.join(sorted(foreign))}. None was converted."
        )


def _other_goods(product: Group) -> str:
    """What it is, if not a book. A set is a book if any of its parts is."""
    parts = [*product["ProductPart"], *product["ContainedItem"]]
    is_set = parts and product.text("ProductForm").startswith(("S", "W"))
    forms = [each.text("ProductForm") for each in (parts if is_set else [product])]
    kinds = [_NOT_BOOKS.get(form) or _NOT_BOOKS.get(form[:1], "") for form in forms]
    return kinds[0] if all(kinds) else ""


def _isbn(product: Group) -> str:
    identifier = product.best("ProductIdentifier", "ProductIDType", ["15", "02", "03"])
    return identifier.text("IDValue") or product.text("ISBN", "EAN13")


def _title(product: Group) -> tuple[str, str]:
    elements = _title_elements(product) or [product]
    own = [each for each in elements if each.text("TitleElementLevel") in ("", "01")]
    element = next(filter(_words, own), None)
    if element:
        title = _words(element)
    else:  # A volume that is known only by its series and number.
        element, number = elements[0], _part_number(elements)
        title = _words(element) and _words(element) + (number and f", Vol. {number}")
    return title, worthwhile_subtitle(title, element.text("Subtitle"))


def _title_elements(group: Group) -> list[Group]:
    title = group.best("TitleDetail", "TitleType", ["01", "00"])
    old_title = group.best("Title", "TitleType", ["01", "00", ""])
    return [*title["TitleElement"], *([old_title] if old_title else [])]


def _words(element: Group) -> str:
    if rest := element.text("TitleWithoutPrefix"):
        prefix = element.text("TitlePrefix")
        return f"{prefix}{'' if prefix.endswith(('’', chr(39))) else ' '}{rest}".strip()
    return element.text("TitleText", "DistinctiveTitle")


def _part_number(elements: list[Group]) -> str:
    return _number(next(filter(None, (each.text("PartNumber") for each in elements)), ""))


def _number(text: str) -> str:
    """Of "Book 2" or "2.". Other texts go on, to be read or reported."""
    return numbers[0] if len(numbers := _NUMBER.findall(text)) == 1 else text


def _series(product: Group) -> dict[str, str]:
    """The first that numbers the book, or else the first."""
    found = []
    for collection in (product, *product["Collection"], *product["Series"]):
        if collection.text("CollectionType") == "11":  # A publisher's line, such as Folio.
            continue
        elements = _title_elements(collection)
        levels = ("02", "03") if collection is product else ("02", "03", "01", "")
        names = [_words(each) for each in elements if each.text("TitleElementLevel") in levels]
        if name := collection.text("TitleOfSeries") or next(filter(None, names), ""):
            order = collection.best(
                "CollectionSequence", "CollectionSequenceType", ["02", "03", "04", "05", "06", "07"]
            )
            volume = _part_number(elements) or _number(
                collection.text("NumberWithinSeries") or order.text("CollectionSequenceNumber")
            )
            found.append({"series": name, "volume": volume})
    return min(found, key=lambda series: not series["volume"], default={})


def _take_volume_from_title(row: dict[str, str]) -> str:
    """Readers go by a title such as "Zero Day: A John Puller Novel 1", whatever the data says."""
    found = row.get("series") and _PLACE_IN_TITLE.fullmatch(row["title"][:500])
    if not found or row["series"].casefold() not in found["series"].casefold():
        return ""
    given = row["volume"]
    row.update(title=found["title"], volume=found["volume"])
    if given in ("", found["volume"]):
        return ""
    return f"“{found[0]}” is numbered {given} in its series. The title's number was taken."


def _subjects(product: Group) -> dict[str, str]:
    found: dict[str, list[str]] = {
        "genres": [*product["BASICMainSubject"]],
        "bic": [*product["BICMainSubject"]],
        "thema": [],
        "keywords": [],
    }
    main_first = sorted(product["Subject"], key=lambda subject: "MainSubject" not in subject)
    for subject in (*product["MainSubject"], *main_first):
        scheme = subject.text("SubjectSchemeIdentifier", "MainSubjectSchemeIdentifier")
        heading = subject.text("SubjectHeadingText")
        if scheme in _SCHEMES:
            spelt_out = heading if scheme == "10" and "/" in heading else ""
            found[_SCHEMES[scheme]].append(subject.text("SubjectCode") or spelt_out)
        elif scheme in _KEYWORDS:
            separator = "--" if scheme == "04" else ";" if ";" in heading else ","
            found["keywords"] += map(str.strip, heading.split(separator))
    return {field: listed(values) for field, values in found.items()}


def _audience(product: Group) -> dict[str, str]:
    """Ages if it gives any. Its broad code comes after the subjects: "general" is often unmeant."""
    span = product.best("AudienceRange", "AudienceRangeQualifier", ["17", "18", "16", "11", "26"])
    unit = span.text("AudienceRangeQualifier")
    ends: dict[str, float] = {}
    for precision, text in zip(span["AudienceRangePrecision"], span["AudienceRangeValue"]):  # noqa: B905
        value = int(text) if text.isdecimal() and len(text) < 4 else _GRADES.get(text)
        if value is not None:
            ends[precision] = value / 12 if unit == "16" else value
    ages = ends.get("03", ends.get("01")), ends.get("04", ends.get("01"))
    stated = audience_of_ages(*(ages_of_grades(*ages) if unit in ("11", "26") else ages))
    own = [each for each in product["Audience"] if each.text("AudienceCodeType") == "01"]
    codes = [*product["AudienceCode"], *(each.text("AudienceCodeValue") for each in own)]
    if "InterestAge" in product:
        stated = stated or audience_named(product.text("InterestAge").removeprefix("from "))
    if "03" in codes and "02" not in codes:
        stated = stated or Audience.TEEN.value
    broad = "02" if "02" in codes else next(iter(codes), "")
    return {"audience": stated, "readership": _AUDIENCES.get(broad, "")}


def _details(product: Group, header: Group) -> dict[str, str]:
    form = product.text("ProductForm")
    language = product.best("Language", "LanguageRole", ["01"]).text("LanguageCode")
    extents = Group(Extent=[each for each in product["Extent"] if each.text("ExtentUnit") == "03"])
    extent = extents.best("Extent", "ExtentType", ["00", "11", "05", "07", "08", "06", "10"])
    publisher = product.best("Publisher", "PublishingRole", ["01", ""]).text("PublisherName")
    imprint = next(iter(product["Imprint"]), product).text("ImprintName")
    first = product.best("PublishingDate", "PublishingDateRole", ["20", "11"]).text("Date")
    day = product.best("PublishingDate", "PublishingDateRole", ["01"]).text("Date")
    day = (day or product.text("PublicationDate")).replace("-", "")
    return {
        "authors": _contributors(product),
        "description": _blurb(product),
        "cover_url": _cover(product),
        # An update that leaves out the description of the book says nothing of its language.
        "language": language
        or product.text("LanguageOfText")
        or (form and header.text("DefaultLanguageOfText")),
        "format": _FORMS.get(form) or _FORMS.get(form[:1], ""),
        "publisher": publisher or product.text("PublisherName") or imprint,
        "pages": extent.text("ExtentValue") or product.text("NumberOfPages"),
        "year": (first or product.text("YearFirstPublished"))[:4],
        "published_on": f"{day[:4]}-{day[4:6]}-{day[6:8]}" if len(day) >= 8 else day[:4],
    }


def _contributors(product: Group) -> str:
    credits = []
    for person in sorted(product["Contributor"], key=lambda p: p.text("SequenceNumber").zfill(4)):
        roles = [_ROLES[code] for code in person["ContributorRole"] if code in _ROLES]
        role = "" if "" in roles else next(iter(roles), "Contributor")
        if name := _name(person):
            credits.append(credit(name, role))
        elif name := person.text("CorporateName"):
            credits.append(credit(name, role, is_person=False))
    return "; ".join(credits)


def _name(person: Group) -> str:
    """Some feeds give the whole name in one of its forms, and only the surname in the others."""
    forms = [
        person.text("PersonName"),
        " ".join(filter(None, map(person.text, _NAME_PARTS))),
        surname_last(person.text("PersonNameInverted").removesuffix(", .")),
    ]
    return min(filter(None, forms), key=lambda name: " " not in name, default="")


def _blurb(product: Group) -> str:
    """The fullest that is meant for the public."""
    public = [
        text
        for text in product["TextContent"]
        if {"00", "03"}.intersection(text["ContentAudience"] or ["00"])
    ]
    return (
        Group(Texts=public).best("Texts", "TextType", ["03", "02", "05"]).text("Text")
        or product.best("OtherText", "TextTypeCode", ["01", "03", "02", "18", "17"]).text("Text")
        or product.text("MainDescription", "Annotation")
    )


def _cover(product: Group) -> str:
    front = product.best("SupportingResource", "ResourceContentType", ["01"])
    links = [
        *(version.text("ResourceLink") for version in front["ResourceVersion"]),
        product.best("MediaFile", "MediaFileTypeCode", ["04", "06", "07"]).text("MediaFileLink"),
        product.text("CoverImageLink"),
    ]
    return min(filter(None, links), key=lambda link: not link.startswith("http"), default="")


class _Supply:
    """Reads prices and availability, by the suppliers who sell in the shop's currency."""

    def __init__(self, currency: str) -> None:
        self.currency = currency
        self.other_currencies: set[str] = set()
        self.unpriced = 0
        self._today = f"{timezone.localdate():%Y%m%d}"

    def read(self, product: Group, header: Group) -> dict[str, str]:
        default = header.text("DefaultCurrencyCode") or self.currency
        prices = [
            (price.text("CurrencyCode")[:3] or default, price, supplier)
            for supplier in product["SupplyDetail"]
            for price in supplier["Price"]
        ]
        ours = [(price, supplier) for code, price, supplier in prices if code == self.currency]
        if prices and not ours:
            self.unpriced += 1
            self.other_currencies.update(code for code, _, _ in prices)
        retail = [price for price, _ in ours if self._is_retail(price)]
        price = min(retail, key=lambda p: _RETAIL_PRICES.index(_price_type(p)), default=Group())
        suppliers = [supplier for _, supplier in ours] or product["SupplyDetail"]
        codes = {each.text("ProductAvailability", "AvailabilityCode") for each in suppliers}
        is_out = codes - _NOT_SAID or product.text("PublishingStatus") in _OUT_OF_PRINT
        return {
            "price": price.text("PriceAmount"),
            "quantity": UNCOUNTED if codes & _AVAILABLE else "0" if is_out else "",
        }

    def _is_retail(self, price: Group) -> bool:
        """And in force today, for a feed announces next month's prices too."""
        days = {each.text("PriceDateRole"): each.text("Date") for each in price["PriceDate"]}
        period = days.get("24", "")
        start = days.get("14") or period[:8] or price.text("PriceEffectiveFrom")
        end = days.get("15") or period[8:] or price.text("PriceEffectiveUntil")
        return (
            _price_type(price) in _RETAIL_PRICES
            and price.text("PriceQualifier") in ("", "00", "05")
            and start[:8] <= self._today <= (end[:8] or self._today)
        )


def _price_type(price: Group) -> str:
    return price.text("PriceType", "PriceTypeCode")


_MESSAGE = rb"(?is)\A[^<]{0,9}(?=<).*?<(?:\w+:)?ONIXmessage\b"
ONIX_3 = RecordFormat("ONIX 3", re.compile(_MESSAGE + rb"[^>]*release\s*=\s*.3"), _rows)
ONIX_2 = RecordFormat("ONIX 2.1", re.compile(_MESSAGE), _rows)
