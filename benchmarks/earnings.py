"""Crediting a till's sales, reporting on them, measuring an experiment and sending the letter."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink
from allauth.account.models import EmailAddress
from django.test import override_settings
from django.utils import timezone

from benchmarks.harness import Bench, free_port
from bookstore.core.jobs import run_now
from bookstore.letters.models import Subscription
from bookstore.letters.sending import LETTERS_PER_JOB, send_letters
from bookstore.readers.bulk.sale_matching import SaleRow
from bookstore.readers.bulk.sales import record_sales
from bookstore.readers.models import Click
from recommendations.experiments.arms import arrivals, assign_strategy
from recommendations.experiments.running import (
    end_experiment,
    measure_experiments,
    start_experiment,
)
from recommendations.models import ShelfDay
from recommendations.shelves import ShelfKind

SALES_FOR_A_CALL = 100
DAYS = 364


def run(bench: Bench) -> None:
    [staff] = bench.signed_in(1, staff=True)
    count, now = SALES_FOR_A_CALL * bench.calls, timezone.now()
    experiment = start_experiment(first="hybrid", second="popular", measure="revenue")

    # A year of sales, of which every other one follows a click.
    sales, clicks = [], []
    for n, (reader, book) in enumerate(zip(bench.readers(count), bench.books(count), strict=True)):
        moment = now - timedelta(days=DAYS * n / count)
        assign_strategy(reader.pk)
        sales.append(SaleRow(book.pk, reader.external_id, occurred_at=moment, price=Decimal(9)))
        if n % 2:
            earlier = moment - timedelta(hours=1)
            clicks.append(Click(reader=reader, book=book, shelf="for-you", clicked_at=earlier))
    Click.objects.bulk_create(clicks)
    days = [now.date() - timedelta(days=ago) for ago in range(DAYS)]
    counts = [ShelfDay(day=day, shelf=kind, shown=90) for day in days for kind in ShelfKind]
    ShelfDay.objects.bulk_create(counts, ignore_conflicts=True)
    arrivals.flush()
    experiment.participants.update(joined_on=days[-1])

    with _timed(bench, f"earnings: store {count:,} sales, and credit half"):
        record_sales(rows=sales)
    with _timed(bench, f"earnings: measure an experiment on {count:,} sales"):
        run_now(measure_experiments)
    end_experiment(experiment_id=experiment.pk)
    year = {"weeks": 52}
    bench.request(
        "earnings: a year on the dashboard", lambda n: staff.get("/admin/dashboard/", year)
    )
    bench.request(
        "earnings: export a year", lambda n: staff.get("/admin/export/earnings.csv", year)
    )
    _letters(bench)
    readers = bench.readers(50)
    bench.request("letter: preview", lambda n: staff.get(f"/admin/letter/{readers[n % 50].pk}/"))


def _letters(bench: Bench) -> None:
    for caller in bench.signed_in(min(LETTERS_PER_JOB, bench.calls)):
        reader = caller.reader
        address = f"reader-{reader.pk}@example.org"
        EmailAddress.objects.get_or_create(user=reader.user, email=address, verified=True)
        due = {"frequency": "weekly", "due_at": timezone.now()}
        Subscription.objects.update_or_create(reader=reader, defaults=due)
    server = Controller(Sink(), hostname="127.0.0.1", port=free_port())
    server.start()
    try:
        with override_settings(
            EMAIL_BACKEND="django.core.mail.backends.smtp.EmailBackend",
            EMAIL_HOST=server.hostname,
            EMAIL_PORT=server.port,
            EMAIL_HOST_USER="",
            EMAIL_USE_TLS=False,
            EMAIL_USE_SSL=False,
        ):
            started = time.perf_counter()
            sent = run_now(send_letters)["sent"]
            seconds = time.perf_counter() - started
    finally:
        server.stop()
    bench.report(f"letter: choose, write and send {sent} by SMTP", f"{seconds:.1f} s")


@contextmanager
def _timed(bench: Bench, name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    bench.report(name, f"{time.perf_counter() - started:.2f} s")
