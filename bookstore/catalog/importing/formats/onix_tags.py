"""The elements of ONIX 2.1 and 3 that are read, under their reference names."""

from collections.abc import Sequence
from typing import Any

from bookstore.catalog.importing.formats.xml import Element, text_of

# ONIX 3 puts in these blocks what 2.1 has in the product itself.
_BLOCKS = "DescriptiveDetail CollateralDetail PublishingDetail ProductSupply"
# A group's short tag is its name in lower case. What is not listed is passed over with all that
# it holds, so related products and chapters never lend a book their ISBNs and titles.
_GROUPS = (
    "ProductIdentifier ProductPart ContainedItem Collection CollectionSequence Series Title "
    "TitleDetail TitleElement Contributor Language Extent Subject MainSubject Audience "
    "AudienceRange TextContent OtherText SupportingResource ResourceVersion MediaFile Imprint "
    "Publisher PublishingDate SupplyDetail Price PriceDate"
)
_VALUES = """
    m184 DefaultLanguageOfText  m186 DefaultCurrencyCode  a002 NotificationType
    b221 ProductIDType  b244 IDValue  b004 ISBN  b005 EAN13  b012 ProductForm
    x329 CollectionType  x479 CollectionSequenceType  x481 CollectionSequenceNumber
    b018 TitleOfSeries  b019 NumberWithinSeries  b202 TitleType  x409 TitleElementLevel
    x410 PartNumber  b203 TitleText  b028 DistinctiveTitle  b030 TitlePrefix
    b031 TitleWithoutPrefix  b029 Subtitle
    b034 SequenceNumber  b035 ContributorRole  b036 PersonName  b037 PersonNameInverted
    b039 NamesBeforeKey  b247 PrefixToKey  b040 KeyNames  b041 NamesAfterKey  b248 SuffixToKey
    b047 CorporateName  b253 LanguageRole  b252 LanguageCode  b059 LanguageOfText
    b218 ExtentType  b219 ExtentValue  b220 ExtentUnit  b061 NumberOfPages
    b067 SubjectSchemeIdentifier  b191 MainSubjectSchemeIdentifier  b069 SubjectCode
    b070 SubjectHeadingText  b064 BASICMainSubject  b065 BICMainSubject
    b073 AudienceCode  b204 AudienceCodeType  b206 AudienceCodeValue  b190 InterestAge
    b074 AudienceRangeQualifier  b075 AudienceRangePrecision  b076 AudienceRangeValue
    x426 TextType  d102 TextTypeCode  x427 ContentAudience  d104 Text
    d100 Annotation  d101 MainDescription  x436 ResourceContentType  x435 ResourceLink
    f114 MediaFileTypeCode  f117 MediaFileLink  f113 CoverImageLink
    b079 ImprintName  b291 PublishingRole  b081 PublisherName  b394 PublishingStatus
    x448 PublishingDateRole  b306 Date  b003 PublicationDate  b088 YearFirstPublished
    j396 ProductAvailability  j141 AvailabilityCode  x462 PriceType  j148 PriceTypeCode
    j261 PriceQualifier  j151 PriceAmount  j152 CurrencyCode  x476 PriceDateRole
    j161 PriceEffectiveFrom  j162 PriceEffectiveUntil
""".split()  # noqa: SIM905

_BLOCK, _GROUP, _VALUE, _UNREAD = range(4)
_ELEMENTS = {
    **{tag: (_BLOCK, name) for name in _BLOCKS.split() for tag in (name, name.lower())},
    **{tag: (_GROUP, name) for name in _GROUPS.split() for tag in (name, name.lower())},
    **{
        tag: (_VALUE, name)
        for short, name in zip(_VALUES[::2], _VALUES[1::2], strict=True)
        for tag in (short, name)
    },
    "x425": (_GROUP, "MainSubject"),
}


class Group(dict[str, list[Any]]):
    """An element's children by name: texts, or groups in their turn."""

    __slots__ = ()

    def __missing__(self, name: str) -> Sequence[Any]:
        return ()

    def text(self, *names: str) -> str:
        """Of the first of these that it has."""
        for name in names:
            if name in self:
                return self[name][0]
        return ""

    def best(self, name: str, key: str, codes: Sequence[str]) -> "Group":
        """The group of this name whose `key` comes earliest in `codes`, or an empty one."""
        found = [group for group in self[name] if group.text(key) in codes]
        if len(found) > 1:
            found.sort(key=lambda group: codes.index(group.text(key)))
        return found[0] if found else Group()


class Tags(dict[Any, tuple[int, str]]):
    """Reads one file's elements, and remembers what each tag means with its namespace."""

    def __missing__(self, tag: Any) -> tuple[int, str]:
        self[tag] = _ELEMENTS.get(str(tag).rpartition("}")[2], (_UNREAD, ""))
        return self[tag]

    def read(self, element: Element, group: Group) -> Group:
        for child in element:
            kind, name = self[child.tag]
            if kind == _VALUE:
                if text := text_of(child):
                    group.setdefault(name, []).append(text)
            elif kind == _GROUP:
                group.setdefault(name, []).append(self.read(child, Group()))
            elif kind == _BLOCK:
                self.read(child, group)
        return group
