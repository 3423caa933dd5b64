"""Precision@10 of /api/v1/discover/ on wishes.csv, judged by the tags of Goodreads' readers.

    python -m benchmarks.quality.wishes GOODBOOKS_FOLDER

The shop in GRUNDY_DATA_DIR must hold goodbooks under its own ids, without the tags. A language
model wrote the wishes and chose their tags. A book answers a wish if it has one of them. Only the
odd rows were looked at while the ranking was tuned.
"""

import argparse
import csv
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, stdev

import django
import numpy as np

from benchmarks.quality.study import heading, row

Method = Callable[[str], list[str]]


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        yield from csv.DictReader(file)


def books_by_tag(folder: Path) -> dict[str, set[str]]:
    ids = {book["goodreads_book_id"]: book["book_id"] for book in _rows(folder / "books.csv")}
    names = {tag["tag_id"]: tag["tag_name"] for tag in _rows(folder / "tags.csv")}
    books = defaultdict(set)
    for use in _rows(folder / "book_tags.csv"):
        books[names[use["tag_id"]]].add(ids[use["goodreads_book_id"]])
    return books


def methods() -> dict[str, Method]:
    from django.conf import settings
    from django.test import Client, override_settings

    from bookstore.catalog.models import Book
    from recommendations.text.queries import embed_query
    from recommendations.text.vectors import read_vectors

    def call(path: str, wish: str) -> list[dict]:
        with override_settings(ALLOWED_HOSTS=["testserver"]):
            return Client().get(f"/api/v1/{path}/", {"q": wish, "limit": 10}).json()["results"]

    def discover(wish: str) -> list[str]:
        return [pick["book"]["id"] for pick in call("discover", wish)]

    keys, ids = zip(*Book.objects.order_by("pk").values_list("pk", "public_id"), strict=True)
    vectors = read_vectors(np.array(keys)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9

    def nearest(wish: str) -> list[str]:
        meaning = embed_query(wish, settings.TEXT_MODEL)
        return [] if meaning is None else [ids[at] for at in np.argsort(-vectors @ meaning)[:10]]

    return {
        "discover": discover,
        "discover, on words alone": override_settings(TEXT_MODEL="")(discover),
        "the text model's nearest books": nearest,
        "search": lambda wish: [book["id"] for book in call("books", wish)],
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality.wishes", description=__doc__)
    parser.add_argument("goodbooks", type=Path)
    parser.add_argument("--tuning", action="store_true", help="Leave the held-out half unseen.")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
    os.environ["GRUNDY_API_LIMIT_ANONYMOUS"] = "100000"
    django.setup()
    tagged = books_by_tag(options.goodbooks)
    wishes = list(_rows(Path(__file__).with_name("wishes.csv")))
    halves = {"tuning half": wishes[::2]}
    if not options.tuning:
        halves["held-out half"] = wishes[1::2]

    def precision(method: Method, half: list[dict[str, str]]) -> str:
        right = (set().union(*(tagged[tag] for tag in each["tags"].split())) for each in half)
        shares = [
            len(books.intersection(method(each["wish"]))) / 10
            for each, books in zip(half, right, strict=True)
        ]
        return f"{mean(shares):.3f} ±{1.96 * stdev(shares) / len(shares) ** 0.5:.2f}"

    heading("method", *halves)
    for name, method in methods().items():
        row(name, *(precision(method, half) for half in halves.values()))


if __name__ == "__main__":
    main()
