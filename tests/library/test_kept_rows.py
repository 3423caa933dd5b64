from datetime import UTC, datetime
from importlib import import_module

import pytest
from django.apps import apps

from bookstore.core.errors import Refusal
from bookstore.core.models import Job
from bookstore.readers.library.kept_rows import State, answer_row, last_report
from bookstore.readers.models import ImportedBook, KeptRow, Source
from bookstore.readers.ratings import clear_rating
from bookstore.readers.tasks import notice_arrivals
from tests.factories import make_book, make_reader, rate
from tests.library.exports import (
    bring,
    doubtful_rows,
    goodreads,
    results,
    row,
    stars_of,
    statuses_of,
)

TRANSLATED = goodreads(row("Эмма", "Jane Austen", 5))


@pytest.fixture
def tick(run_queued_jobs):
    def run():
        notice_arrivals()
        run_queued_jobs()
        assert not Job.objects.exclude(state=Job.State.DONE).exists()

    return run


def answer(reader, state, book=None, *, place=0):
    row_id = KeptRow.objects.order_by("pk")[place].pk
    answer_row(reader=reader, row_id=row_id, state=state, book_id=book and book.pk)


def test_changing_an_answer_gives_the_wrong_book_back_what_it_had(reader, emma):
    wrong = make_book("Persuasion", authors=["Jane Austen"])
    rate(reader, wrong, 2, source=Source.IMPORT, rated_at=datetime(2001, 1, 1, tzinfo=UTC))
    columns = ("book", "stars", "rated_at", "source", "position")
    before = reader.ratings.values(*columns).get()
    bring(reader, goodreads(row("Эмма", "Jane Austen", 5, read="2020/02/20")))
    answer(reader, State.PICKED, wrong)
    assert stars_of(reader) == {"Persuasion": 5}
    answer(reader, State.PICKED, emma)
    assert reader.ratings.values(*columns).get(book=wrong) == before
    assert statuses_of(reader) == {"Emma": "read"}
    assert [line[3:5] for line in last_report(reader).lines] == [("picked", emma.pk)]
    wrong.refresh_from_db()
    assert (wrong.rating_count, wrong.star_sum) == (1, 2)


def test_undo_spares_what_the_reader_has_said_since(reader, emma):
    bring(reader, TRANSLATED)
    answer(reader, State.PICKED, emma)
    bring(reader, TRANSLATED)
    rate(reader, emma, 3)
    answer(reader, State.DOUBTFUL)
    assert (stars_of(reader), results(last_report(reader))) == ({"Emma": 3}, ["doubtful"])


@pytest.mark.parametrize(("first", "stars_left"), [(0, 2), (1, 5)])
def test_two_rows_picked_for_one_book_are_undone_in_either_order(reader, emma, first, stars_left):
    bring(reader, goodreads(row("Эмма", "Jane Austen", 5), row("Чувство", "Jane Austen", 2)))
    for place in (0, 1):
        answer(reader, State.PICKED, emma, place=place)
    answer(reader, State.DOUBTFUL, place=first)
    assert stars_of(reader) == {"Emma": stars_left}
    answer(reader, State.DOUBTFUL, place=1 - first)
    assert (stars_of(reader), statuses_of(reader)) == ({}, {})


@pytest.mark.parametrize("arrives_later", [False, True])
def test_a_likely_match_is_told_of_and_once_undone_is_not_made_again(reader, tick, arrives_later):
    data = goodreads(row("Flow", "Ann Lee", 5))
    if arrives_later:
        bring(reader, data)
    book = make_book("Flow: The Psychology of Rivers", authors=["Ann Lee"])
    tick() if arrives_later else bring(reader, data)
    [line] = last_report(reader).lines
    assert (line.book_id, stars_of(reader)) == (book.pk, {book.title: 5})
    assert "likely" in line.result + line.remark
    answer(reader, State.DOUBTFUL)
    assert results(last_report(reader)) == results(bring(reader, data)) == ["doubtful"]
    assert stars_of(reader) == {}


def test_a_picked_book_is_saved_and_not_asked_about_again(reader, emma):
    bring(reader, TRANSLATED)
    assert stars_of(reader) == {}
    answer(reader, State.PICKED, emma)
    assert stars_of(reader) == {"Emma": 5}
    assert results(bring(reader, TRANSLATED)) == ["unchanged"]
    assert not doubtful_rows(reader)


def test_a_skipped_row_is_not_asked_about_again_but_is_matched_when_it_arrives(reader, emma, tick):
    bring(reader, TRANSLATED)
    answer(reader, State.SKIPPED)
    assert results(bring(reader, TRANSLATED)) == ["skipped"]
    make_book("Эмма", authors=["Jane Austen"])
    tick()
    assert stars_of(reader) == {"Эмма": 5}
    assert results(last_report(reader)) == ["arrived"]


def test_nobody_answers_for_another_reader(reader, emma):
    bring(reader, TRANSLATED)
    theirs, other = doubtful_rows(reader).get(), make_reader("bob")
    for state in (State.PICKED, State.SKIPPED):
        with pytest.raises(Refusal):
            answer(other, state, emma)
    assert doubtful_rows(reader).get() == theirs


def test_kept_rows_are_matched_when_their_books_arrive(reader, tick):
    data = goodreads(
        row("Solaris", "Stanisław Lem", 5, read="2019/02/03"),
        row("Солярис", "Stanisław Lem"),
        row("Ulysses", "James Joyce"),
        row("Дюна", "Фрэнк Герберт", 3, more={"ISBN": '="0441013597"'}),
    )
    bring(reader, data)
    assert not doubtful_rows(reader)
    make_book("Solaris", authors=["Stanislaw Lem"])
    make_book("Дюна: роман", editions=[{"isbn": "9780441013593"}])
    tick()
    assert stars_of(reader) == {"Solaris": 5, "Дюна: роман": 3}
    assert reader.ratings.get(stars=5).rated_at.year == 2019
    assert {str(kept): kept.state for kept in KeptRow.objects.all()} == {
        "Солярис": "doubtful",
        "Ulysses": "waiting",
    }


def test_no_job_runs_until_the_catalogue_changes(reader, emma, tick):
    bring(reader, goodreads(row("Ulysses", "James Joyce")))
    tick()
    assert Job.objects.count() == 0
    make_book("Middlemarch")
    tick()
    tick()
    assert Job.objects.get().result == {"compared": 0, "matched": 0}


def test_a_library_that_the_release_stored_keeps_its_answers_and_ratings(reader, emma):
    persuasion = make_book("Persuasion", authors=["Jane Austen"])
    data = goodreads(row("Эмма", "Jane Austen", 5), row("Persuasion", "Jane Austen"))
    bring(reader, data)
    answer(reader, State.PICKED, emma)
    kept = KeptRow.objects.get()
    added_since = {"series", "volume", "last_volume", "site", "export_date"}
    entry = {name: value for name, value in kept.entry.items() if name not in added_since}
    KeptRow.objects.update(key="as it was", clues="", entry=entry)
    ImportedBook.objects.all().delete()
    import_module("bookstore.readers.migrations.0004_earlier_libraries").bring_up_to_date(
        apps, None
    )
    assert KeptRow.objects.get().clues == kept.clues
    clear_rating(reader=reader, book_id=persuasion.pk)
    assert results(bring(reader, data)) == ["unchanged", "newer"]
    assert stars_of(reader) == {"Emma": 5}


def test_beat_looks_for_arrivals(settings):
    assert notice_arrivals.name in settings.CELERY_BEAT_SCHEDULE
