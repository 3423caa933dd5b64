"""The columns of a catalogue or stock file, and the other headings that they go by."""

from bookstore.core.tables.columns import field

# Two more things that a quantity can say: see `available` and `withdrawn` of BookRecord.
UNCOUNTED, WITHDRAWN = "uncounted", "withdrawn"

BOOK_ID = field("book_id", "Book id", "work id, title id, bib id, biblionumber")
GOODREADS_ID = field("goodreads_id", "Goodreads id", "goodreads book id")
ISBN = field(
    "isbn",
    "ISBN",
    "isbn13, ean, ean13, isbn10, isbns, isbn ean, ean isbn, isbn number, isbn no, book isbn, gtin, "
    "barcode, variant barcode",
    repeats=True,
)
SKU = field(
    "sku",
    "SKU",
    "stock code, product code, item code, item number, item no, stock number, stock no, "
    "article number, variant sku, lineitem sku, custom sku, plu, code",
)

BOOK_FIELDS = [
    BOOK_ID._replace(aliases=[*BOOK_ID.aliases, "id"]),
    # Beside an ISBN, a barcode is the library's own label, which could pass for a short ISBN.
    ISBN._replace(last_resorts=["barcode"]),
    SKU,
    field(
        "title",
        "Title",
        "book title, full title, book name, titel, titre, titulo, titolo, product name, "
        "product title, item name, name, book, tytul, nazev, название, наименование",
    ),
    field("other_titles", "Other titles", "original title, alternative title, originaltitel"),
    field("subtitle", "Subtitle", "untertitel"),
    field(
        "authors",
        "Authors",
        "author, book author, book authors, author name, author names, primary author, writer, "
        "writers, creator, by, autor, auteur, autore, contributor, secondary author, "
        "additional authors, co author, verfasser, автор",
        repeats=True,
    ),
    field("author_first_name", "Author's first name", "author first, author forename, first name"),
    field(
        "author_surname", "Author's surname", "author last name, author last, last name, surname"
    ),
    field(
        "genres",
        "Genres",
        "genre, section, sections, category, categories, bisac, bisac code, bisac codes, "
        "bisac subject, bisac subjects, bisac heading, bisac category, subject",
        repeats=True,
    ),
    field("thema", "Thema codes", "thema code, thema subject, thema subjects", repeats=True),
    field("bic", "BIC codes", "bic code, bic subject, bic subjects, bic category", repeats=True),
    field("keywords", "Keywords", "keyword, tags, subjects, themes, topics", repeats=True),
    field(
        "description",
        "Description",
        "book description, blurb, synopsis, summary, annotation, long description, body",
    ),
    field("series", "Series", "series name, series title"),
    field(
        "volume",
        "Volume",
        "volume number, vol, series number, series no, series index, number in series, "
        "series position, book number",
    ),
    field("last_volume", "Last volume of a box set"),
    field(
        "year",
        "Year",
        "original publication year, first published, year of publication, publication year, "
        "year published, published year, pub year, jahr",
    ),
    field("language", "Language", "language code, languages, lang"),
    field(
        "audience",
        "Audience",
        "target audience, age range, age group, ages, reading age, interest age, readership",
    ),
    field("format", "Format", "binding, book format, product form, media"),
    field("publisher", "Publisher", "book publisher, publisher name, imprint, verlag"),
    field("pages", "Pages", "page count, number of pages, num pages, no of pages, extent"),
    field(
        "price",
        "Price",
        "selling price, retail price, unit price, variant price, sale price, list price, rrp, "
        "retail, preis, ladenpreis, prix, precio, prezzo, prijs, cena, цена",
    ),
    field(
        "quantity",
        "Copies in stock",
        "qty, quantity on hand, qty on hand, on hand, stock, in stock, stock level, "
        "stock quantity, stock qty, quantity in stock, qty in stock, qoh, soh, inventory, "
        "variant inventory qty, copies, available, availability, free stock, qty available, "
        "available qty, bestand, menge, anzahl, quantite, cantidad, voorraad, остаток, количество",
    ),
    field(
        "published_on",
        "Publication date",
        "publication date, pub date, date published, published date, publish date, published, "
        "release date",
    ),
    field("received_on", "Date received", "date received, received, received date, acquired"),
    field("cover_url", "Cover address", "cover, cover image, image url, image url l, image src"),
    field("product_url", "Product page", "product link, buy url, buy link, permalink"),
    field("reader_tags", "Readers' tags, never shown"),
    field("hidden", "Hidden"),
    GOODREADS_ID,
]
