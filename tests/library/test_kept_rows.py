import pytest

from bookstore.core.errors import Refusal
from bookstore.core.models import Job
from bookstore.readers.library.review import doubtful_rows, pick_book, skip_rows
from bookstore.readers.models import KeptRow
from bookstore.readers.tasks import notice_arrivals
from tests.factories import make_book, make_reader
from tests.library.exports import bring, goodreads, outcomes, row, stars_of

TRANSLATED = goodreads(row("Эмма", "Jane Austen", 5))


@pytest.fixture
def tick(run_queued_jobs):
    def run():
        notice_arrivals()
        run_queued_jobs()
        assert not Job.objects.exclude(state=Job.State.DONE).exists()

    return run


def test_a_picked_book_is_saved_and_not_asked_about_again(reader, emma):
    bring(reader, TRANSLATED)
    assert stars_of(reader) == {}
    pick_book(reader=reader, row_id=doubtful_rows(reader).get().pk, book_id=emma.pk)
    assert stars_of(reader) == {"Emma": 5}
    assert outcomes(bring(reader, TRANSLATED)) == ["unchanged"]
    assert not doubtful_rows(reader)


def test_a_skipped_row_is_not_asked_about_again_but_is_matched_when_it_arrives(reader, emma, tick):
    bring(reader, TRANSLATED)
    skip_rows(reader=reader, row_id=doubtful_rows(reader).get().pk)
    assert outcomes(bring(reader, TRANSLATED)) == ["waiting"]
    make_book("Эмма", authors=["Jane Austen"])
    tick()
    assert stars_of(reader) == {"Эмма": 5}


def test_nobody_answers_for_another_reader(reader, emma):
    bring(reader, TRANSLATED)
    theirs, other = doubtful_rows(reader).get(), make_reader("bob")
    with pytest.raises(Refusal):
        pick_book(reader=other, row_id=theirs.pk, book_id=emma.pk)
    skip_rows(reader=other, row_id=theirs.pk)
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


def test_beat_looks_for_arrivals(settings):
    assert notice_arrivals.name in settings.CELERY_BEAT_SCHEDULE
