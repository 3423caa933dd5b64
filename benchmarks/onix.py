"""A simulated ONIX 3 feed into an empty shop, beside the same books as CSV and a bare parse.

python -m benchmarks.onix [PRODUCTS]
"""

import csv
import os
import random
import resource
import sys
import tempfile
from pathlib import Path

from stdnum import ean

from benchmarks.memory import run_with_peak

MOST_MEGABYTES = 500
MOST_BESIDE_FLOOR = 2
BARE_PARSE = """
import sys
from lxml import etree
for _, product in etree.iterparse(sys.argv[1], tag="{*}Product"):
    product.clear()
    while product.getprevious() is not None:
        del product.getparent()[0]
"""
PRODUCT = """<Product>
<RecordReference>example.{isbn}</RecordReference><NotificationType>03</NotificationType>
<ProductIdentifier><ProductIDType>03</ProductIDType><IDValue>{isbn}</IDValue></ProductIdentifier>
<ProductIdentifier><ProductIDType>15</ProductIDType><IDValue>{isbn}</IDValue></ProductIdentifier>
<DescriptiveDetail><ProductComposition>00</ProductComposition><ProductForm>BC</ProductForm>
<Measure><MeasureType>01</MeasureType><Measurement>197</Measurement>
<MeasureUnitCode>mm</MeasureUnitCode></Measure>{collection}
<TitleDetail><TitleType>01</TitleType><TitleElement><TitleElementLevel>01</TitleElementLevel>
<TitleText>{title}</TitleText></TitleElement></TitleDetail>
<Contributor><SequenceNumber>1</SequenceNumber><ContributorRole>A01</ContributorRole>
<PersonName>{authors}</PersonName><BiographicalNote>{life}</BiographicalNote></Contributor>
<Language><LanguageRole>01</LanguageRole><LanguageCode>eng</LanguageCode></Language>
<Extent><ExtentType>00</ExtentType><ExtentValue>{pages}</ExtentValue><ExtentUnit>03</ExtentUnit>
</Extent><Subject><MainSubject/><SubjectSchemeIdentifier>10</SubjectSchemeIdentifier>
<SubjectCode>{genres}</SubjectCode></Subject>
<Subject><SubjectSchemeIdentifier>20</SubjectSchemeIdentifier>
<SubjectHeadingText>{keywords}</SubjectHeadingText></Subject>
<Audience><AudienceCodeType>01</AudienceCodeType><AudienceCodeValue>01</AudienceCodeValue>
</Audience></DescriptiveDetail>
<CollateralDetail><TextContent><TextType>03</TextType><ContentAudience>00</ContentAudience>
<Text textformat="02"><![CDATA[{description}]]></Text></TextContent>
<SupportingResource><ResourceContentType>01</ResourceContentType>
<ContentAudience>00</ContentAudience><ResourceMode>03</ResourceMode>
<ResourceVersion><ResourceForm>02</ResourceForm><ResourceLink>{cover_url}</ResourceLink>
</ResourceVersion></SupportingResource></CollateralDetail>
<PublishingDetail><Publisher><PublishingRole>01</PublishingRole>
<PublisherName>{publisher}</PublisherName></Publisher><PublishingStatus>04</PublishingStatus>
<PublishingDate><PublishingDateRole>01</PublishingDateRole><Date>{published_on}</Date>
</PublishingDate><SalesRights><SalesRightsType>01</SalesRightsType>
<Territory><RegionsIncluded>WORLD</RegionsIncluded></Territory></SalesRights></PublishingDetail>
<ProductSupply><SupplyDetail><Supplier><SupplierRole>01</SupplierRole>
<SupplierName>{publisher}</SupplierName></Supplier><ProductAvailability>21</ProductAvailability>
<Price><PriceType>02</PriceType><PriceAmount>{price}</PriceAmount><CurrencyCode>GBP</CurrencyCode>
</Price><Price><PriceType>01</PriceType><PriceAmount>19.00</PriceAmount>
<CurrencyCode>USD</CurrencyCode></Price></SupplyDetail></ProductSupply></Product>
"""
COLLECTION = """<Collection><CollectionType>10</CollectionType><TitleDetail>
<TitleType>01</TitleType><TitleElement><TitleElementLevel>02</TitleElementLevel>
<PartNumber>{volume}</PartNumber><TitleText>{series}</TitleText></TitleElement></TitleDetail>
</Collection>"""


def write_feed(folder: Path, count: int) -> tuple[Path, Path]:
    """Blurbs are of about 1,000 characters, with the curly quotes that double them in memory."""
    chance = random.Random(1)
    syllables = [a + b for a in "bdfghklmnprstvw" for b in ("a", "e", "i", "or", "un")]
    words = ["".join(chance.choices(syllables, k=3)) for _ in range(20_000)]

    def phrase(length: int, joiner: str = " ") -> str:
        return joiner.join(chance.choices(words, k=length))

    feed, table = folder / "feed.xml", folder / "books.csv"
    with feed.open("w", encoding="utf-8") as xml, table.open("w", encoding="utf-8") as text:
        rows = csv.writer(text)
        xml.write('<ONIXMessage release="3.0" xmlns="http://ns.editeur.org/onix/3.0/reference">')
        for number in range(count):
            if number % 4 == 0:
                author, series = phrase(2).title(), phrase(2).title() * (number % 3 == 0)
            digits = f"9781{number * 7 + 1_000_001:08}"
            book = {
                "isbn": digits + ean.calc_check_digit(digits),
                "title": phrase(3).title(),
                "authors": author,
                "series": series,
                "volume": series and number % 4 + 1,
                "genres": chance.choice(["FIC009000", "FIC022000", "HIS000000", "JUV037000"]),
                "keywords": phrase(5, "; "),
                "description": f"<p>‘{phrase(60)}’</p><p>{phrase(60)}.</p>",
                "cover_url": f"https://covers.example/{digits}.jpg",
                "publisher": words[number % 300].title(),
                "pages": chance.randrange(100, 900),
                "price": f"{chance.randrange(5, 30)}.99",
                "published_on": f"{chance.randrange(1990, 2026)}0{chance.randrange(1, 10)}15",
                "language": "eng",
                "format": "Paperback",
            }
            rows.writerows([book, book.values()] if number == 0 else [book.values()])
            collection = series and COLLECTION.format(**book)
            xml.write(PRODUCT.format(collection=collection, life=phrase(40), **book))
        xml.write("</ONIXMessage>")
    return feed, table


def measure(shop: Path, *arguments: str | Path) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one Python process."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    settings = {"GRUNDY_DATA_DIR": str(shop), "DATABASE_URL": "", "REDIS_URL": ""}
    _, peak = run_with_peak([sys.executable, *map(str, arguments)], env=os.environ | settings)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, peak * 1000


def main(folder: Path, count: int) -> None:
    feed, table = write_feed(folder, count)
    shops = folder / "from-onix", folder / "from-csv"
    for shop in shops:
        measure(shop, "-m", "bookstore", "migrate")
    command = ("-m", "bookstore", "import_books")
    figures = {
        "ONIX": measure(shops[0], *command, feed),
        "ONIX again": measure(shops[0], *command, feed),
        "the same books as CSV": measure(shops[1], *command, table),
        "a bare parse": measure(folder, "-c", BARE_PARSE, feed),
    }
    print(f"{count:,} products, {feed.stat().st_size / 1e6:,.0f} MB of XML\n")
    print("| work | CPU time | peak memory |\n|---|---|---|")
    for name, (seconds, megabytes) in figures.items():
        print(f"| {name} | {seconds:.1f} s | {megabytes:,.0f} MB |")
    ratio = figures["ONIX"][0] / (figures["the same books as CSV"][0] + figures["a bare parse"][0])
    peak = max(figures["ONIX"][1], figures["ONIX again"][1])
    print(f"\n{ratio:.2f}× CSV and a parse: {'met' if ratio <= MOST_BESIDE_FLOOR else 'MISSED'}")
    print(f"{peak:,.0f} MB at most: {'met' if peak < MOST_MEGABYTES else 'MISSED'}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="grundy-bench-") as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100_000)
