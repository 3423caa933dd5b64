"""Fills a demo's shop through the ordinary commands. Every step is safe to run again."""

from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from django.db.models import Avg
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.core.commands import migrate_if_needed
from bookstore.core.models import Shop
from bookstore.core.secret_files import read_or_create_secret
from bookstore.demo.starter.books import BOOKS_FILE
from bookstore.demo.starter.shelf_use import simulate_shelf_use
from bookstore.demo.starter.simulation import write_activity
from bookstore.readers.models import Reader
from recommendations.models import LiveModel

STARTER_NOTICE = (
    "A demo shop. The books are real; the prices, readers, ratings and sales are simulated."
)
GOODBOOKS_NOTICE = (
    "A demo shop, with goodbooks-10k by Zygmunt Zając: ratings by Goodreads readers, CC BY-SA 4.0."
)


def stock_demo(goodbooks: Path | None) -> list[str]:
    """Returns what to tell the person who started it."""
    migrate_if_needed()
    notice = GOODBOOKS_NOTICE if goodbooks else STARTER_NOTICE
    if LiveModel.load().version is None:
        if goodbooks:
            call_command("import_goodbooks", str(goodbooks))
        else:
            _import_starter_shop()
        Shop(name="Grundy Books", notice=notice).save()
        call_command("rebuild", routine=True)
    return [
        notice,
        "Sign up, or sign in as:",
        f"  reader  {_account('reader')}  (has rated some books already)",
        f"  child   {_account('child', age=9)}  (is nine, and is offered children's books)",
        f"  admin   {_account('admin', staff=True)}  (runs the shop at /admin/)",
    ]


def _import_starter_shop() -> None:
    call_command("import_books", str(BOOKS_FILE))
    # Dated from the day that the books came, so that a second run imports the very same rows.
    first_day = timezone.localdate(Book.objects.earliest("pk").created_at)
    for file in write_activity(settings.DATA_DIR / "simulated", today=first_day):
        call_command("import_ratings", str(file))
    simulate_shelf_use(today=first_day)


@transaction.atomic
def _account(username: str, *, staff: bool = False, age: int | None = None) -> str:
    password = read_or_create_secret(settings.DATA_DIR / f"{username}-password", entropy_bytes=9)
    if not User.objects.filter(username=username).exists():
        user = User.objects.create_user(
            username, f"{username}@example.org", password, is_staff=staff, is_superuser=staff
        )
        if age:
            Reader.objects.create(user=user, birth_year=timezone.localdate().year - age - 1)
        elif not staff:
            Reader.objects.filter(pk__in=_a_keen_reader()).update(user=user)
    return password


def _a_keen_reader() -> list[int]:
    readers = Reader.objects.filter(user=None, last_position__gte=20).order_by("pk")
    keen = readers.annotate(stars=Avg("ratings__stars")).filter(stars__gte=4)
    return list(keen.values_list("pk", flat=True)[:1])
