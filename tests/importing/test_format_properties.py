"""What holds for any file in a format: text survives, and damage is a refusal, never a crash."""

import io
from contextlib import suppress
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bookstore.catalog.audiences import Audience, audience_named, audience_of_ages
from bookstore.catalog.importing.files import BOOKS
from bookstore.catalog.importing.formats.cells import listed
from bookstore.core.errors import Refusal
from bookstore.core.importing.run import ImportRun
from bookstore.core.tables.lists import split_words
from tests.importing import catalogues
from tests.importing.catalogues import iso_2709, marc_record, marcxml, onix, product, title
from tests.importing.test_marc import SALT_WIND

pytestmark = pytest.mark.django_db
seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)

WORDS = st.sampled_from(
    ["Salt", "Émile", "Мы", "雪国", "R&D", "<i>", '"Why?"', "it's", "a,b", "1984"]
)
PHRASES = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)
SCRAPS = st.sampled_from(
    [
        b"",
        b"0",
        b"-1",
        b"9" * 30,
        b" ",
        b'"',
        b",",
        b"\n",
        b"\x1f",
        b"\x1b$1",
        b"\xff",
        b"K",
        "²".encode(),
    ]
)
FILES = {
    "onix": onix(catalogues.SALT_WIND).encode(),
    "marc": iso_2709(SALT_WIND),
    "marcxml": marcxml(SALT_WIND),
    "shopify": catalogues.SHOPIFY.encode(),
    "woocommerce": catalogues.WOOCOMMERCE.encode(),
    "square": catalogues.SQUARE.encode(),
    "calibre": b"title,authors,pubdate,identifiers,series_index\nSalt,A & B,0101-01-01,isbn:1,1.0",
}


def preview(content):
    return BOOKS.import_file(io.BytesIO(content), run=ImportRun(dry_run=True))


@seeded
@given(st.lists(PHRASES, min_size=1, max_size=4))
def test_titles_are_the_same_in_every_format(titles):
    feed = onix(*(product(n, title(escape(text))) for n, text in enumerate(titles)))
    records = [marc_record(f"245 10$a{text} /$cAnn Lee.") for text in titles]
    short = catalogues.in_short_tags(feed)
    for content in (feed.encode(), short.encode(), iso_2709(*records), marcxml(*records)):
        assert list(preview(content).table.values("title")) == titles


@pytest.mark.parametrize("name", FILES)
@seeded
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), SCRAPS), min_size=1, max_size=3))
def test_a_damaged_file_is_read_or_refused(name, damage):
    content = FILES[name]
    for share, length, scrap in damage:
        at = int(share * len(content))
        if content.startswith(b"<"):  # Within a value, since broken markup is simply refused.
            at = max(content.find(b"</", at), 0)
            at -= (length := min(length, at - content.rfind(b">", 0, at) - 1))
        content = content[:at] + scrap + content[at + length :]
    with suppress(Refusal):
        report = preview(content).as_json()
        assert report["rows"] + report["skipped"] > 0


@seeded
@given(st.lists(PHRASES | st.just("a; b | c"), unique=True))
def test_a_listed_cell_splits_into_its_values(values):
    assert split_words(listed(values)) == values


@seeded
@given(st.integers(0, 20), st.integers(0, 6))
def test_older_ages_never_give_a_younger_audience(youngest, span):
    this, older = (audience_of_ages(age, min(age + span, 18)) for age in (youngest, youngest + 1))
    assert Audience.values.index(this) <= Audience.values.index(older)
    assert audience_named(this) == this
