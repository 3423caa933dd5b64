"""The catalogue files of other programs. docs/formats.md says what is taken from each."""

from bookstore.catalog.importing.formats.calibre import CALIBRE
from bookstore.catalog.importing.formats.marc import MARC, MARCXML
from bookstore.catalog.importing.formats.onix import ONIX_2, ONIX_3
from bookstore.catalog.importing.formats.shopify import SHOPIFY
from bookstore.catalog.importing.formats.square import SQUARE
from bookstore.catalog.importing.formats.woocommerce import WOOCOMMERCE
from bookstore.core.importing.importer import Format

BOOK_FORMATS: list[Format] = [ONIX_3, ONIX_2, MARC, MARCXML, SHOPIFY, WOOCOMMERCE, SQUARE, CALIBRE]
