from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from bookstore.core.models import Job
from bookstore.core.tasks import sweep_jobs
from bookstore.readers.bulk.sale_matching import SaleRow
from bookstore.readers.bulk.sales import record_sales
from bookstore.readers.recommendation_ids import lasting_id
from recommendations import engagement
from recommendations.earnings import last_weeks
from recommendations.models import LiveModel, ModelVersion, ShelfDay, StaffShelf
from recommendations.shelves import ShelfKey, ShelfKind
from tests.factories import make_book, make_reader
from tests.shops import build_model, make_small_shop

PAGE = "/admin/dashboard/"
POLL = {"HX-Request": "true", "HX-Target": "progress"}


@pytest.fixture
def shop(db):
    return make_small_shop(books_per_genre=8, readers_per_genre=4)


def order(client, name):
    return client.post(PAGE, {"order": name}, follow=True).text


def test_a_new_shop_is_told_what_to_do(owner):
    assert "no books yet" in owner.get("/admin/").text
    page = owner.get(PAGE).text
    assert "There is none yet" in page
    assert "No worker is running" in page


def test_a_heartbeat_shows_the_worker_alive(owner):
    sweep_jobs()
    assert owner.get(PAGE).context["troubles"] == []


def test_rebuild_now_shows_progress_and_then_the_new_model(owner, run_queued_jobs):
    make_book()
    assert "Waiting for the worker" in order(owner, "rebuild")
    Job.objects.update(state="running", stage="Comparing books", progress=0.4)
    assert 'value="40"' in owner.get(PAGE, headers=POLL).text
    Job.objects.update(state="queued")

    run_queued_jobs()

    assert owner.get(PAGE, headers=POLL)["HX-Refresh"] == "true"
    assert "Published" in owner.get(PAGE).text


def test_the_previous_model_stays_until_released(owner, shop):
    first = LiveModel.load().version
    assert "no earlier model" in order(owner, "return")
    build_model()

    assert "being held" in order(owner, "return")
    assert "stays until it is released" in order(owner, "rebuild")
    assert LiveModel.load().version == first

    assert "being held" not in order(owner, "release")
    assert build_model()["published"]


def test_a_fault_and_a_failed_build_are_on_the_home_page_too(
    owner, shop, run_queued_jobs, settings
):
    ModelVersion.objects.update(fault="A file is <missing>.")
    settings.SIMILARITY = "guesswork"
    order(owner, "rebuild")
    run_queued_jobs()
    for page in [owner.get(PAGE).text, owner.get("/admin/").text]:
        assert "cannot be used: A file is &lt;missing&gt;." in page
        assert "The last build failed: ValueError: similarity must be" in page


def test_shelf_counts_add_up_over_the_period(owner):
    engagement.flush()
    ShelfDay.objects.all().delete()
    picks = ShelfKey(ShelfKind.STAFF, StaffShelf.objects.create(title="Winter", slug="winter").pk)
    for key in [picks] * 4 + [ShelfKey(ShelfKind.FOR_YOU)]:
        engagement.report(key, engagement.Event.SHOWN)
    engagement.report(picks, engagement.Event.CLICKED)
    engagement.flush()
    ShelfDay.objects.create(day=timezone.localdate() - timedelta(weeks=4), shelf="for-you", shown=9)

    month, quarter = (owner.get(PAGE, {"weeks": n}).context["use"].rows for n in (4, 12))

    assert [(row.title, row.figures.shown, row.click_rate.value) for row in month] == [
        ("Staff: Winter", 4, 25),
        ("For you", 1, 0),
    ]
    assert (quarter[0].title, quarter[0].figures.shown) == ("For you", 10)


def test_earnings_are_plotted_and_exported_by_shelf_and_week(owner):
    book, (_, _, earlier, this_week) = make_book(), last_weeks(4)
    staff = f"staff-{StaffShelf.objects.create(title='<b>=1', slug='x').pk}"
    ShelfDay.objects.create(day=earlier + timedelta(days=6), shelf="new", shown=9, clicked=2)
    sale = SaleRow(book.pk, quantity=2, price=Decimal("7.99"))
    then = timezone.now() - timedelta(weeks=1)
    record_sales(
        rows=[
            sale._replace(occurred_at=then, recommendation_id=lasting_id("new")),
            sale._replace(quantity=1, recommendation_id=lasting_id(staff)),
        ]
    )

    def revenue(**query):
        page = owner.get(PAGE, {"weeks": 4, **query})
        assert "credited, not caused" in page.text
        assert "<b>=1" not in page.text
        return [str(column.total) for column in page.context["charts"][3].columns]

    assert revenue() == ["0", "0", "15.98", "7.99"]
    assert revenue(shelf="new") == ["0", "0", "15.98", "0"]
    assert owner.get("/admin/export/earnings.csv").getvalue().decode().splitlines()[1:] == [
        f"{earlier},new,New arrivals,9,2,0,0,2,15.98,0,0,GBP",
        f"{this_week},{staff},Staff: <b>=1,0,0,0,0,1,7.99,0,0,GBP",
    ]


def test_the_evaluation_is_charted_or_says_why_it_cannot_be(owner, run_queued_jobs):
    order(owner, "evaluate")
    run_queued_jobs()
    assert "The last test could not be done" in owner.get(PAGE).text

    make_small_shop(books_per_genre=16, readers_per_genre=15, model=False)
    order(owner, "evaluate")
    run_queued_jobs()

    page = owner.get(PAGE)
    scores = {score.strategy: score for score in page.context["scores"]}
    assert scores["hybrid"].percent > scores["popular"].percent
    assert all(0 <= s.low <= s.percent <= s.high <= 100 for s in scores.values())
    assert page.text.count("<line ") == len(scores)


def test_view_as_reader_shows_their_picks_with_signals(owner, shop):
    page = owner.get("/admin/view-as-reader/", {"reader": shop.fantasy_fans[0].pk})
    title, picks = page.context["shelves"][0]
    assert title == "For you"
    assert picks[0].item.book.title.startswith("Dragon")
    assert {"Subject", "Genre"} <= {bar.label for bar in picks[0].evidence if bar.value > 0}


def test_view_as_reader_asks_again_for_a_reader_that_it_does_not_know(owner):
    assert "Select a valid choice" in owner.get("/admin/view-as-reader/?reader=ann").text


def test_view_as_reader_works_before_there_is_a_model(owner):
    make_book()
    page = owner.get("/admin/view-as-reader/", {"reader": make_reader().pk})
    assert "no model yet" in page.text
