import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from bookstore.catalog import cover_styles
from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.covers import short_title
from bookstore.storefront.templatetags.books import cover
from tests.factories import make_book


def test_every_style_has_its_artwork_and_colours():
    artwork = Path(finders.find("catalog/motifs.svg")).read_text()
    stylesheet = Path(finders.find("catalog/covers.css")).read_text()
    for style in [*cover_styles.STYLES.values(), cover_styles.style_for(None)]:
        assert style.scenes
        assert all(f'id="{motif}"' in artwork for motif in style.motifs)
        assert all(f".{palette} {{ --ground" in stylesheet for palette in style.palettes)


def test_a_series_shares_a_design_in_different_colours(db):
    books = [make_book(series="Earthsea", genres=["Fantasy"]) for _ in range(3)]
    covers = [cover(card) for card in cards_by_id(book.pk for book in books).values()]
    assert len({re.search(r"svg#(\w+)", html)[1] for html in covers}) == 1
    assert len({re.search(r'"cover \w+ (\w+)', html)[1] for html in covers}) == 3


@pytest.mark.parametrize(
    ("title", "short"),
    [
        ("2001: A Space Odyssey", "2001: A Space Odyssey"),
        ("Sapiens: A Brief History of Humankind", "Sapiens"),
        ("x" * 500, "x" * 69 + "…"),
    ],
)
def test_a_long_title_loses_its_subtitle(title, short):
    assert short_title(title) == short


def test_no_word_of_a_title_is_broken(open_page):
    titles = ["Hyperion", "New Moon", "The Shining", "Slaughterhouse-Five", "Mockingjay", "Dune"]
    cards = cards_by_id(
        make_book(title, genres=[genre]).pk
        for title in titles
        for genre in ("Thriller", "Romance", "Classics") * 3
    )
    words = open_page("/").evaluate(
        """covers => {
          document.body.innerHTML = covers;
          document.body.style.width = '160px';
          return [...document.querySelectorAll('.cover b')].flatMap(({firstChild: text}) =>
            [...text.data.matchAll(/\\w+/g)].map(word => {
              const range = new Range();
              range.setStart(text, word.index);
              range.setEnd(text, word.index + word[0].length);
              return [word[0], range.getClientRects().length];
            }));
        }""",
        "".join(map(cover, cards.values())),
    )
    assert {word: lines for word, lines in words if lines != 1} == {}
    assert len(words) == 9 * 9
