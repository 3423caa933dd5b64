"""A shop with no readers and no genres, which has only its descriptions to go by."""

from dataclasses import replace

import numpy as np
import pytest

from recommendations.engine.build import build
from recommendations.engine.learn import blurbs
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.stages import add_books
from tests.engine.shops import Book, Shop, catalogue, ids, rated

SEA = "ship captain storm harbour crew mutiny island voyage whale anchor"
CRIME = "murder inspector alibi witness poison suspect clue verdict motive corpse"
KITCHEN = "recipe butter flour oven supper herbs pastry simmer garlic bread"


def described(subjects=(SEA, CRIME, KITCHEN), each=12):
    """Books 100… are of the first subject, 200… of the second. Each has its own author."""
    random = np.random.default_rng(0)
    return [
        Book(key, authors=(key,), description=" ".join(random.choice(words.split(), 20)), year=2010)
        for number, words in enumerate(subjects, 1)
        for key in range(100 * number, 100 * number + each)
    ]


def with_books(shop, **fields):
    snapshot = replace(shop.snapshot, books=replace(shop.snapshot.books, **fields))
    shop.use(build(Dataset.of(snapshot), shop.options))
    return shop


def like(shop, key, count=5):
    return ids(shop.visitor().similar(key, "content", count))


def subjects(keys):
    return {key // 100 for key in keys}


def test_a_book_with_no_blurb_takes_after_its_authors_others():
    assert subjects(like(Shop([*described(), Book(199, authors=(100,), year=2010)]), 199)) == {1}


def test_a_book_of_another_period_or_length_comes_last():
    books = described()
    books[1].year, books[1].description = 1850, books[0].description
    books[2].description = books[0].description
    pages = np.full(len(books), 600, np.float32)
    shop = with_books(Shop(books), pages=pages)
    assert like(shop, 100, 11)[::10] == [102, 101]
    pages = np.where(np.arange(len(books)) == 2, np.float32(10), pages)
    assert like(with_books(shop, pages=pages), 100, 1) != [102]


def test_text_vectors_join_books_that_share_no_word():
    books = [Book(key, authors=(key,)) for key in (100, 101, 102, 200, 201, 202)]
    shop = Shop(books)
    assert not like(shop, 100)
    vectors = np.array([[9, 0, 1], [9, 1, 0], [9, 1, 1], [0, 9, 1], [1, 9, 0], [1, 9, 1]], np.int8)
    assert set(like(with_books(shop, text_vectors=vectors, text_model="m"), 100)) == {101, 102}


def test_a_first_rating_brings_books_of_its_kind():
    picks = Shop(described()).visitor(rated({200: 5})).recommend("hybrid", 5)
    assert subjects(ids(picks)) == {2}


@pytest.mark.parametrize("text_model", ["m", "another"])
def test_an_added_book_finds_its_kind_and_is_found(text_model):
    vectors = np.eye(3, dtype=np.int8).repeat(12, axis=0)
    shop = with_books(Shop(described()), text_vectors=vectors, text_model="m")
    new = catalogue([Book(900, authors=(900,), description=f"{CRIME} {CRIME}", year=2010)])
    own = vectors[12:13] if text_model == "m" else np.ones((1, 7), np.int8)
    shop.use(add_books(shop.arrays, replace(new, text_vectors=own, text_model=text_model)))
    assert subjects(like(shop, 900)) == {2}
    assert 900 in like(shop, 200, 12)


def test_a_large_catalogue_is_searched_in_groups(monkeypatch):
    for name, value in (("COMPARISONS", 1), ("FEWEST_COMPARED", 40), ("GROUP", 10)):
        monkeypatch.setattr(blurbs, name, value)
    model = Shop(described(each=40)).model
    assert (model.blurb.weights[:, 4] > 0).all()
    assert (model.book_ids[model.blurb.rows[:, :5]] // 100 == model.book_ids[:, None] // 100).all()


def test_a_study_guide_is_offered_only_beside_another():
    books = described()
    books[1].title, books[2].title = "SparkNotes: Moby-Dick", "A Study Guide to Treasure Island"
    shop = Shop(books)
    assert not {101, 102} & set(like(shop, 100, 20))
    assert 102 in like(shop, 101, 11)
