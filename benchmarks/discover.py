"""Wishes through the API and the page, beside a personal shelf. No wish is asked twice."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import quote

import numpy as np
from django.test import override_settings

from benchmarks.harness import WARM_UP_CALLS, Bench
from bookstore.catalog.descriptions import plain_text
from recommendations.engine.learn.wish_index import signs
from recommendations.live import live_model
from recommendations.text.encoder import Encoder

TEXT_MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_BESIDE_A_SHELF = 3
API = "/api/v1/discover/"


@contextmanager
def _with_text_model() -> Iterator[None]:
    """The real model reads each wish. A shop that has no vectors is lent simulated ones."""
    model = live_model().engine
    if model.arrays["book_meanings"].size:
        yield
        return
    dimensions = len(Encoder(TEXT_MODEL).embed("book"))
    vectors = np.random.default_rng(1).integers(-35, 36, (model.size, dimensions), np.int8)
    lent = {"book_meanings": vectors, "meaning_signs": signs(vectors)}
    with (
        override_settings(TEXT_MODEL=TEXT_MODEL),
        patch.dict(model.arrays, lent, meaning_model=np.array([TEXT_MODEL])),
    ):
        yield


def run(bench: Bench) -> None:
    count = WARM_UP_CALLS + bench.calls
    books, readers, callers = bench.books(count), bench.readers(count), bench.signed_in(20)
    with (Path(__file__).parent / "quality" / "wishes.csv").open(encoding="utf-8") as file:
        wishes = [row["wish"] for row in csv.DictReader(file)]

    def words(n: int) -> str:
        """With one of the shop's own words, since a simulated shop has no English."""
        own = plain_text(books[n].description).split() or [""]
        return f"{wishes[n % len(wishes)]} {bench.random.choice(own)}"

    def like(n: int) -> str:
        return f"something like {books[n].title[:100]}, but funnier"

    def five(n: int) -> list[str]:
        return [books[n - back].public_id for back in range(5)]

    def personal(n: int) -> dict:
        reader = quote(readers[n].external_id, safe="")
        return bench.back_end.get(f"/api/v1/readers/{reader}/recommendations/")

    asking = {
        "words": lambda n: bench.back_end.get(API, {"q": words(n)}),
        "words, signed in": lambda n: callers[n % 20].get(API, {"q": words(n)}),
        "a title and a mood": lambda n: bench.back_end.get(API, {"q": like(n)}),
        "five books": lambda n: bench.back_end.get(API, {"like": five(n)}),
    }
    with _with_text_model():
        shelf = bench.request("API: a personal shelf", personal)
        for name, prepare in asking.items():
            ratio = bench.request(f"API: discover, {name}", prepare) / shelf
            bench.report("the same", "", "a personal shelf", ratio, MOST_BESIDE_A_SHELF)
        bench.request("discover page", lambda n: bench.visitor.get("/discover/", {"q": words(n)}))
        bench.request("search for a wish", lambda n: bench.visitor.get("/search/", {"q": words(n)}))
