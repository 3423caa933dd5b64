import csv
import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import combinations, pairwise
from statistics import mean, median, stdev

import pytest

from bookstore.demo.starter.books import BOOKS_FILE, POPULARITY_FILE
from bookstore.demo.starter.simulation import write_activity

TODAY = date(2026, 3, 14)


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def grouped(rows, column):
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


BOOKS = {book["book_id"]: book for book in read(BOOKS_FILE)}
POPULARITY = {row["book_id"]: int(row["popularity"]) for row in read(POPULARITY_FILE)}


def labels(row, column):
    return set(BOOKS[row["book_id"]][column].split("; "))


def share_in_common(groups, column):
    """The share of pairs of books within a group that have a label in common."""
    return mean(
        bool(one & other)
        for rows in groups
        for one, other in combinations(
            {row["book_id"]: labels(row, column) for row in rows}.values(), 2
        )
    )


@pytest.fixture(scope="module")
def activity(tmp_path_factory):
    paths = write_activity(tmp_path_factory.mktemp("starter") / "new folder", today=TODAY)
    return {path.name: read(path) for path in paths}


@pytest.fixture
def ratings(activity):
    return activity["ratings.csv"]


@pytest.fixture
def sales(activity):
    return activity["sales.csv"]


def test_every_book_is_listed_once_and_has_a_popularity():
    rows = read(BOOKS_FILE)
    assert len(rows) >= 400
    for column in ("book_id", "title", "description"):
        assert len({row[column] for row in rows}) == len(rows)
    assert POPULARITY.keys() == BOOKS.keys()
    assert set(POPULARITY.values()) <= {1, 2, 3, 4, 5}


def test_every_book_is_fully_described():
    for book_id, book in BOOKS.items():
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", book_id)
        assert all(book[column] for column in book.keys() - {"series", "volume", "audience"})
        assert bool(book["series"]) == bool(book["volume"]), book_id
        assert -800 < int(book["year"]) <= 2025, book_id
        assert 1 <= len(labels(book, "genres")) <= 3, book_id
        assert 4 <= len(labels(book, "keywords")) <= 6, book_id
        assert book["keywords"].islower(), book_id
        assert len(re.findall(r"[.?!](?: |$)", book["description"])) in {1, 2}, book_id


def test_every_genre_fills_a_shelf():
    genres = Counter(genre for book in BOOKS.values() for genre in labels(book, "genres"))
    assert len(genres) == 34
    assert min(genres.values()) >= 8
    for genre in ("Fantasy", "Romance", "Science Fiction", "Mystery", "Literary Fiction"):
        assert genres[genre] >= 35


def test_every_keyword_links_books():
    keywords = Counter(word for book in BOOKS.values() for word in labels(book, "keywords"))
    assert [word for word, count in keywords.items() if count == 1] == []


def test_series_run_from_the_first_volume_without_gaps():
    series = grouped((book for book in BOOKS.values() if book["series"]), "series")
    assert sum(len(books) > 1 for books in series.values()) >= 25
    for name, books in series.items():
        assert [int(book["volume"]) for book in books] == list(range(1, len(books) + 1)), name
        assert all(int(a["year"]) <= int(b["year"]) for a, b in pairwise(books)), name
        assert len({book["authors"] for book in books}) == 1, name


def test_the_seed_and_the_day_decide_the_files(tmp_path):
    def files(seed):
        return [path.read_bytes() for path in write_activity(tmp_path, today=TODAY, seed=seed)]

    first = files(seed=1)
    assert files(seed=1) == first
    assert set(files(seed=2)).isdisjoint(first)


def test_ratings_are_half_stars_by_plainly_simulated_readers(ratings):
    assert list(ratings[0]) == ["user_id", "book_id", "rating", "date"]
    assert 18_000 < len(ratings) < 22_000
    assert {row["user_id"] for row in ratings} == {f"simulated-{n:03}" for n in range(1, 601)}
    assert {float(row["rating"]) for row in ratings} <= {half / 2 for half in range(1, 11)}
    assert len({(row["user_id"], row["book_id"]) for row in ratings}) == len(ratings)
    assert {row["book_id"] for row in ratings} == BOOKS.keys()


@pytest.mark.parametrize("name", ["ratings.csv", "sales.csv"])
def test_activity_covers_two_years_oldest_first(activity, name):
    days = [date.fromisoformat(row["date"]) for row in activity[name]]
    assert days == sorted(days)
    assert 720 < (TODAY - days[0]).days <= 730
    assert days[-1] == TODAY


def test_no_book_is_rated_or_sold_before_its_year(ratings, sales):
    for row in ratings + sales:
        assert date.fromisoformat(row["date"]).year >= int(BOOKS[row["book_id"]]["year"])


@pytest.mark.parametrize("column", ["genres", "keywords", "authors"])
def test_readers_return_to_what_they_like(ratings, column):
    # Series are left out: reading on in one would pass this test without any taste.
    alone = [row for row in ratings if not BOOKS[row["book_id"]]["series"]]
    by_chance = share_in_common([alone[start::400] for start in range(400)], column)
    assert share_in_common(grouped(alone, "user_id").values(), column) > 1.5 * by_chance


def test_readers_give_more_stars_in_their_favourite_genre(ratings):
    inside, outside = [], []
    for rows in grouped(ratings, "user_id").values():
        genres = Counter(genre for row in rows for genre in labels(row, "genres"))
        favourite = max(sorted(genres), key=genres.get)
        for row in rows:
            (inside if favourite in labels(row, "genres") else outside).append(float(row["rating"]))
    assert mean(inside) > mean(outside) + 0.3


def test_some_readers_are_more_generous_than_others(ratings):
    readers = [rows for rows in grouped(ratings, "user_id").values() if len(rows) >= 30]
    assert stdev(mean(float(row["rating"]) for row in rows) for rows in readers) > 0.25


def test_a_sequel_is_read_only_after_liking_the_volume_before(ratings):
    stars = {}
    for row in ratings:
        book = BOOKS[row["book_id"]]
        volume = int(book["volume"] or 1)
        if volume > 1:
            assert stars[row["user_id"], book["series"], volume - 1] >= 3.5
        stars[row["user_id"], book["series"], volume] = float(row["rating"])
    assert any(volume == 4 for _, _, volume in stars)


def test_famous_books_lead_a_long_tail(ratings):
    counts = Counter(row["book_id"] for row in ratings)
    assert max(counts.values()) > 4 * median(counts.values())
    assert mean(POPULARITY[book_id] for book_id, _ in counts.most_common(20)) > 4.5


@pytest.mark.parametrize("name", ["ratings.csv", "sales.csv"])
def test_a_few_books_surge_in_the_last_fortnight(activity, name):
    start = (TODAY - timedelta(days=14)).isoformat()
    recent = Counter(row["book_id"] for row in activity[name] if row["date"] > start)
    earlier = Counter(row["book_id"] for row in activity[name] if row["date"] <= start)
    for book_id, count in recent.most_common(3):
        usual_fortnight = earlier[book_id] / 51
        assert count > max(5, 4 * usual_fortnight)


def test_receipts_hold_one_to_four_related_books(sales):
    receipts = grouped(sales, "receipt").values()
    assert list(sales[0]) == ["receipt", "book_id", "quantity", "date"]
    assert 1400 < len(receipts) <= 1500
    assert {len(rows) for rows in receipts} == {1, 2, 3, 4}
    assert {row["quantity"] for row in sales} == {"1", "2"}
    for rows in receipts:
        assert len({row["book_id"] for row in rows}) == len(rows)
        assert len({row["date"] for row in rows}) == 1
    assert share_in_common(receipts, "genres") > 0.8
