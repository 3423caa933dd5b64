from datetime import timedelta
from decimal import Decimal
from itertools import compress

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from bookstore.core.jobs import run_now
from bookstore.core.models import Shop
from bookstore.readers.accounts import delete_reader
from bookstore.readers.bulk.sale_matching import SaleRow
from bookstore.readers.bulk.sales import record_sales
from bookstore.readers.models import Reader, Sale
from bookstore.readers.profiles import personal_details
from bookstore.readers.unlinking import opt_out, unlink_old_sales
from bookstore.staff.dashboard.experiments import STRATEGY_NAMES
from recommendations import tasks
from recommendations.experiments.arms import arm_of, arrivals, assign_strategy
from recommendations.experiments.running import (
    end_experiment,
    measure_experiments,
    start_experiment,
)
from recommendations.experiments.statistics import compare
from recommendations.exports import recommendation_rows
from recommendations.models import Experiment, Participant
from recommendations.models.experiments import new_seed
from recommendations.shelves import STRATEGY_KINDS, ShelfKey, Shelves, Viewer
from tests.api.clients import Api, ids
from tests.factories import make_book, make_reader
from tests.shops import make_small_shop

PAGE = "/admin/experiments/"


@pytest.fixture(autouse=True)
def _no_arrivals_left_over(db):
    arrivals.flush()


def start(measure="copies", days_ago=0):
    start_experiment(first="hybrid", second="popular", measure=measure)
    Experiment.objects.update(seed="s", started_at=timezone.now() - timedelta(days=days_ago))
    return Experiment.objects.first()


def picks(reader, strategy="hybrid"):
    shelf = Shelves(Viewer.of_reader(reader)).get(ShelfKey.of_strategy(strategy), 5)
    return [item.book.public_id for item in shelf.items]


def two_arms(experiment, readers=200):
    """Readers who joined it on its first day."""
    arms = [], []
    for reader in Reader.objects.bulk_create(Reader() for _ in range(readers)):
        assign_strategy(reader.pk)
        arms[arm_of(experiment, reader.pk)].append(reader)
    arrivals.flush()
    Participant.objects.update(joined_on=timezone.localdate(experiment.started_at))
    return arms


def sell(readers, *, days_ago=1, **line):
    book, moment = make_book(), timezone.now() - timedelta(days=days_ago)
    record_sales(rows=[SaleRow(book.pk, str(r), occurred_at=moment, **line) for r in readers])


@pytest.fixture
def measured(run_queued_jobs, owner):
    def page():
        tasks.update_experiments()
        run_queued_jobs()
        return owner.get(PAGE).text.replace("\xa0", " ")

    return page


def test_a_reader_keeps_their_arm_everywhere_at_no_extra_query(client, django_user_model):
    shop = make_small_shop()
    readers = shop.fantasy_fans + shop.romance_fans
    usual = {reader: [picks(reader), picks(reader, "popular")] for reader in readers}
    with CaptureQueriesContext(connection) as before:
        picks(readers[0])
    experiment = start()
    back_end = Api.with_key()
    exported = list(recommendation_rows("hybrid", 5, lambda *_: None))
    assert Participant.objects.count() == len(readers)

    for reader in readers:
        expected = usual[reader][arm_of(experiment, reader.pk)]
        assert usual[reader][0] != usual[reader][1]
        answer = back_end.read(f"/readers/{reader}/recommendations/?limit=5")
        assert [pick["book"]["id"] for pick in answer["results"]] == expected
        in_widget = Api.with_signature(str(reader)).read("/me/shelves/for-you/", limit=5)
        assert ids(in_widget["results"]) == expected
        assert [row[2] for row in exported if row[0] == str(reader)] == expected
        reader.user = django_user_model.objects.create(username=str(reader))
        reader.save()
        client.force_login(reader.user)
        on_site = client.get("/shelves/for-you/").context["page"].row
        assert [book.public_id for book in on_site.books[:5]] == expected
    assert set(Participant.objects.values_list("arm", flat=True)) == {0, 1}

    with CaptureQueriesContext(connection) as during:
        picks(readers[0])
    # Outside a request, each kept value asks for the revisions.
    assert len([q for q in during if "core_revision" not in q["sql"]]) == len(
        [q for q in before if "core_revision" not in q["sql"]]
    )
    end_experiment(experiment_id=experiment.pk)
    assert all(picks(reader) == usual[reader][0] for reader in readers)


def test_a_preview_shows_a_readers_arm_and_does_not_enrol_them(owner):
    shop = make_small_shop(books_per_genre=6, readers_per_genre=3)
    experiment, reader = start(), shop.romance_fans[0]
    while not arm_of(experiment, reader.pk):  # Its id depends on the tests that ran before.
        experiment.seed = new_seed()
    Experiment.objects.update(seed=experiment.seed)

    seen = owner.get("/admin/view-as-reader/", {"reader": reader.pk}).context["shelves"][0][1]
    assert owner.get(f"/admin/letter/{reader.pk}/").status_code == 200

    assert [pick.item.book.public_id for pick in seen[:5]] == picks(reader, "popular")
    arrivals.flush()
    assert not Participant.objects.exists()


def test_staff_start_and_end_one_at_a_time(owner, editor):
    assert STRATEGY_NAMES.keys() == STRATEGY_KINDS.keys()
    form = {"first": "hybrid", "second": "popular", "measure": "copies"}
    assert editor.post(PAGE, form).status_code == 403
    assert "two different" in owner.post(PAGE, form | {"second": "hybrid"}).text
    assert "Too early to tell" in owner.post(PAGE, form, follow=True).text
    assert "running already" in owner.post(PAGE, form, follow=True).text
    first = Experiment.objects.get().pk

    owner.post(PAGE, {"end": first})
    owner.post(PAGE, form)
    owner.post(PAGE, {"end": first})

    assert Experiment.objects.get(ended_at=None).pk != first


def test_a_result_goes_from_too_early_to_a_winner(measured, owner):
    experiment = start(days_ago=21)
    assert "once its readers’ sales or loans come in" in measured()
    blend, popular = two_arms(experiment)
    sell(blend[:25] + popular[:20])
    page = measured()
    assert "Too early to tell" in page
    assert "fewer and" in page
    assert "more weeks to show" in page

    sell(blend)

    assert "“The usual blend” does better" in measured()
    assert "does better" in owner.get("/admin/dashboard/").text
    low, high = Experiment.objects.get().result["interval"]
    assert low < 20 / len(popular) - (25 + len(blend)) / len(blend) < high < 0


def test_only_what_participants_bought_while_it_ran_is_compared(measured):
    experiment = start("revenue", days_ago=10)
    first, second = two_arms(experiment, 20)
    Experiment.objects.update(ended_at=timezone.now() - timedelta(days=2))
    price = Decimal("10.00")
    sell([*first[:2], make_reader()], days_ago=5, price=price)
    sell(first[:1], days_ago=4, price=price, quantity=-1)
    sell(second[:1], days_ago=5)
    for outside in (12, 1):
        sell(second, days_ago=outside, price=price)

    page = measured()

    assert "It ended too early to tell" in page
    assert "for want of a price: 1 line" in page
    assert Experiment.objects.get().result["arms"] == [
        {"readers": len(first), "buyers": 1, "mean": 10 / len(first)},
        {"readers": len(second), "buyers": 0, "mean": 0},
    ]


def test_a_readers_part_is_in_their_download_and_is_not_kept_for_ever():
    experiment = start()
    first, second = two_arms(experiment, 20)
    assert personal_details(second[0])["experiments"][0]["strategy"] == "popular"
    assign_strategy(first[0].pk)
    delete_reader(reader=first[0])
    opt_out(reader=second[0])
    assign_strategy(second[0].pk)
    arrivals.flush()
    tasks.prune()
    assert Participant.objects.count() == 18

    Experiment.objects.update(ended_at=timezone.now() - timedelta(days=32))
    tasks.prune()
    assert not Participant.objects.exists()


def test_unlinking_loans_changes_no_days_result(monkeypatch):
    """So the simulated error rates hold in a library. Its worker wakes only after midnight."""
    now = timezone.now().replace(hour=9)
    monkeypatch.setattr(timezone, "now", lambda: now)
    experiment, random = start(), np.random.default_rng(1)
    first, second = two_arms(experiment, 100)
    readers, keenness = first + second, random.random(100) ** 3
    totals = np.zeros(100)

    for day in range(1, 13):
        now += timedelta(days=1)
        if day == 6:
            Shop(history_days=3).save()
        run_now(unlink_old_sales)
        came = random.random(100) < keenness
        sell(compress(readers, came), days_ago=0.5, kind="loan")
        totals += came
        run_now(measure_experiments)

        result = Experiment.objects.get().result
        arms = np.split(totals, [len(first)])
        expected = compare(*arms, sales=int(totals.sum()), days=day)
        assert result["arms"] == expected["arms"]
        assert (result["interval"] or 0) == pytest.approx(expected["interval"] or 0)
    assert result["interval"]
    assert Sale.objects.exclude(reader=None).count() < totals.sum() / 3
