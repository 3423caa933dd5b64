"""Invented catalogues in other programs' formats."""

import csv
import io
import re

import pymarc

from bookstore.catalog.importing.formats import onix_tags
from tests.importing.samples import isbn

_SHORT = dict(zip(onix_tags._VALUES[1::2], onix_tags._VALUES[::2], strict=True))


def tag(name, *content, **children):
    inside = "".join([*map(str, content), *(tag(key, text) for key, text in children.items())])
    return f"<{name}>{inside}</{name}>"


def product(number, *content, notification="03"):
    identifier = tag("ProductIdentifier", ProductIDType=15, IDValue=isbn(number))
    return tag("Product", tag("NotificationType", notification), identifier, *content)


def title(text, level="01", **more):
    element = tag("TitleElement", TitleElementLevel=level, TitleText=text, **more)
    return tag("TitleDetail", tag("TitleType", "01"), element)


def supply(availability, *prices):
    return tag("ProductSupply", tag("SupplyDetail", *prices, ProductAvailability=availability))


def price(amount, currency="GBP", *more, kind="02"):
    return tag("Price", *more, PriceType=kind, PriceAmount=amount, CurrencyCode=currency)


def subject(scheme, code):
    return tag("Subject", SubjectSchemeIdentifier=scheme, SubjectCode=code)


def onix(*products):
    namespace = "http://ns.editeur.org/onix/3.0/reference"
    return f'<ONIXMessage release="3.0" xmlns="{namespace}">{"".join(products)}</ONIXMessage>'


def in_short_tags(message):
    def short(found):
        return found[1] + _SHORT.get(found[2], found[2].lower())

    return re.sub(r"(</?)([A-Z]\w+)", short, message).replace("onixmessage", "ONIXmessage")


SALT_WIND = product(
    1,
    tag(
        "DescriptiveDetail",
        tag("ProductForm", "BC"),
        tag("Collection", tag("CollectionType", 10), title("Tides", "02", PartNumber="Book 2")),
        tag(
            "TitleDetail",
            tag("TitleType", "01"),
            tag(
                "TitleElement",
                TitlePrefix="The",
                TitleWithoutPrefix="Salt Wind",
                Subtitle="A Novel",
            ),
        ),
        tag("Contributor", SequenceNumber=2, ContributorRole="A12", PersonName="Cy Dunn"),
        tag("Contributor", SequenceNumber=1, ContributorRole="A01", PersonNameInverted="Lée, Ann"),
        tag("Language", LanguageRole="02", LanguageCode="swe"),
        tag("Language", LanguageRole="01", LanguageCode="eng"),
        tag("Extent", ExtentType="00", ExtentValue=212, ExtentUnit="03"),
        subject(93, "YFH"),
        tag("Subject", SubjectSchemeIdentifier=20, SubjectHeadingText="gulls; ships, wrecked"),
        tag(
            "AudienceRange",
            tag("AudienceRangeQualifier", 17),
            tag("AudienceRangePrecision", "03") + tag("AudienceRangeValue", 12),
        ),
    ),
    tag(
        "CollateralDetail",
        tag("TextContent", TextType="03", ContentAudience="02", Text="For the trade alone."),
        tag("TextContent", TextType="02", ContentAudience="00", Text="<p>A <em>sea</em> tale.</p>"),
        tag(
            "SupportingResource",
            tag("ResourceContentType", "01"),
            tag("ResourceVersion", ResourceLink="https://covers.example/1.jpg"),
        ),
    ),
    tag(
        "PublishingDetail",
        tag("Publisher", PublishingRole="01", PublisherName="Gull Press"),
        tag("PublishingDate", PublishingDateRole="01", Date=20190304),
    ),
    tag("RelatedMaterial", tag("RelatedProduct", tag("ProductIdentifier", IDValue=isbn(9)))),
    supply(
        21,
        price("15.00", "USD"),
        price("4.50", kind="05"),
        price("9.99", "GBP", tag("PriceDate", PriceDateRole=14, Date=21000101)),
        price("8.99"),
    ),
)


def marc_record(*fields, leader="nam", fixed=""):
    """Fields are written as in "245 10$aTitle", or "001 12" for a control field."""
    record = pymarc.Record(leader=f"00000{leader} a2200000 i 4500", force_utf8=True)
    for line in [*fields, *([f"008 {fixed}"] if fixed else [])]:
        number, text = line[:3], line[4:]
        if number < "010":
            record.add_field(pymarc.Field(number, data=text))
        else:
            parts = [pymarc.Subfield(part[0], part[1:]) for part in text[3:].split("$")]
            record.add_field(pymarc.Field(number, pymarc.Indicators(*text[:2]), parts))
    return record


def iso_2709(*records):
    return b"".join(record.as_marc() for record in records)


def marcxml(*records):
    inside = b"".join(pymarc.record_to_xml(record) for record in records)
    return b'<collection xmlns="http://www.loc.gov/MARC21/slim">' + inside + b"</collection>"


def table(*rows):
    """CSV with a column for every key of these rows."""
    writer = csv.DictWriter(text := io.StringIO(), list({key: 0 for row in rows for key in row}))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


SHOPIFY = f"""\
Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Option1 Name,Option1 Value,Variant SKU,\
Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Variant Barcode,Image Src,Gift Card,\
Author (product.metafields.custom.author),ISBN (product.metafields.facts.isbn),Status
salt-wind,Salt Wind,<p>A sea tale.</p>,Gull Press,Book,"Fantasy, signed",true,Format,Hardback,\
SW-H,shopify,2,18.00,'{isbn(1)},https://covers.example/1.jpg,false,Ann Lee,,active
salt-wind,,,,,,,,Paperback,SW-P,shopify,-1,8.99,upc:012345678905; ean:{isbn(2)},,,,,
salt-wind,,,,,,,,,,,,,,https://covers.example/back.jpg,,,,
dry-land,Dry Land,,Gull Press,Book,,false,Title,Default Title,DL,,0,7.00,,,false,,{isbn(3)},draft
mug,Gull Mug,,Us,Book Accessories,,true,\
Title,Default Title,MUG,shopify,4,9,036000291452,,false,,,active
card,Book Token,,Us,Book,,true,Value,10,,,0,10,,,true,,,active
"""
NEWER_SHOPIFY = (
    "URL handle,Title,Description,Vendor,Type,Tags,Published on online store,Option1 name,"
    "Option1 value,SKU,Inventory tracker,Inventory quantity,Price,Variant Barcodes,"
    "Product image URL,Gift card" + SHOPIFY.partition("Gift Card")[2]
)
WOOCOMMERCE = f"""\
ID,Type,SKU,"GTIN, UPC, EAN, or ISBN",Name,Published,Visibility in catalog,Description,\
Date sale price ends,In stock?,Stock,Sale price,Regular price,Categories,Images,Parent,\
Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)
7,variable,,,Salt Wind,1,visible,A sea tale.,,1,,,,"Books, Books > Fantasy",\
"https://covers.example/1.jpg, https://covers.example/back.jpg",,Format,"Hardback, Paperback",\
Author,"Lee\\, Ann"
8,simple,DL,,Dry Land,'-1,visible,,,1,,,7.00,Books,,,ISBN,{isbn(3)},,
9,simple,MUG,036000291452,Gull Mug,1,visible,,,1,4,,9,Gifts,,,,,,
10,variation,SW-H,{isbn(1)},Salt Wind - Hardback,1,visible,,2020-01-31 23:59:59,1,2,12.00,18.00,,,\
id:7,Format,Hardback,,
11,variation,SW-P,{isbn(2)},Salt Wind - Paperback,1,visible,,,0,,8.99,10.99,,,\
id:7,Format,Paperback,,
"""
SQUARE = f"""\
Token,Item Name,Variation Name,SKU,Description,Categories,GTIN,Square Online Item Visibility,Price,\
Archived,Current Quantity Quay,New Quantity Quay,Current Quantity Fair
A,Salt Wind - by Ann Lee,Hardback,SW-H,A sea tale.,"Books, Fantasy (AAAABBBBCCCCDDDDEEEEFFFF)",\
{isbn(1)},unavailable,18.00,N,3,50,-1
B,Salt Wind - by Ann Lee,Paperback,SW-P,A sea tale.,"Books, Fantasy (AAAABBBBCCCCDDDDEEEEFFFF)",\
{isbn(2)},unavailable,8.99,N,0,,
C,Dry Land,Regular,DL,,Books,{isbn(3)},visible,7.00,Y,,,
D,Gull Mug,Regular,MUG,,Gifts,036000291452,visible,variable,N,4,,
"""
