"""A small shop with two clear tastes, for tests that need a real model."""

from types import SimpleNamespace

from bookstore.core.jobs import run_now
from recommendations.building import rebuild_model
from tests.factories import make_book, make_reader, rate

SUBJECTS = {
    "Fantasy": ("Dragon", "A wizard and a dragon go on a quest.", ["magic", "dragons"]),
    "Romance": ("Heart", "A duke and a governess fall in love.", ["love", "regency"]),
}


def build_model():
    return run_now(rebuild_model)


def make_small_shop(*, books_per_genre=16, readers_per_genre=8, model=True):
    """`.fantasy` and `.romance` are books; `.fantasy_fans` and `.romance_fans` rated half each."""
    shop = SimpleNamespace()
    for genre, (word, description, keywords) in SUBJECTS.items():
        books = [
            make_book(
                f"{word} {number}",
                public_id=f"{word.lower()}-{number}",
                authors=[f"{genre} Writer {number // 2}"],
                genres=[genre],
                description=description,
                keywords=keywords,
            )
            for number in range(books_per_genre)
        ]
        fans = [
            make_reader(external_id=f"{genre.lower()}-fan-{n}") for n in range(readers_per_genre)
        ]
        for number, fan in enumerate(fans):
            for step in range(books_per_genre // 2):
                rate(fan, books[(2 * number + step) % books_per_genre], 4 + step % 2)
        setattr(shop, genre.lower(), books)
        setattr(shop, f"{genre.lower()}_fans", fans)
    if model:
        build_model()
    return shop
