"""Who gets a letter, and when."""

from datetime import datetime, time, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.letters.models import Subscription
from bookstore.readers.addresses import verified_address, verified_addresses
from bookstore.readers.models import Reader

Frequency = Subscription.Frequency

DAYS_APART: dict[str, int] = {Frequency.WEEKLY: 7, Frequency.MONTHLY: 30}
MORNING = time(8)


def missing_settings() -> list[str]:
    """No letter goes without these. Its links need the shop's address."""
    needed = {"EMAIL_URL": settings.EMAIL_URL, "GRUNDY_PUBLIC_URL": settings.PUBLIC_URL}
    return [name for name, value in needed.items() if not value]


def subscribers() -> QuerySet[Subscription]:
    confirmed = verified_addresses().values("user")
    return Subscription.objects.filter(frequency__in=DAYS_APART, reader__user__in=confirmed)


def due() -> QuerySet[Subscription]:
    return subscribers().filter(due_at__lte=timezone.now())


def frequency_of(reader: Reader) -> str:
    chosen = Subscription.objects.filter(reader=reader).values_list("frequency", flat=True)
    return chosen.first() or Frequency.NEVER


def next_after(sent_at: datetime, frequency: str) -> datetime:
    day = timezone.localdate(sent_at) + timedelta(days=DAYS_APART[frequency])
    return datetime.combine(day, MORNING, timezone.get_default_timezone())


@transaction.atomic
def choose_frequency(*, reader: Reader, frequency: str) -> None:
    """A first letter is due at once."""
    theirs, now = Subscription.objects.filter(reader=reader), timezone.now()
    if frequency == Frequency.NEVER:
        theirs.exclude(frequency=frequency).update(frequency=frequency, chosen_at=now)
        return
    if not (reader.user and verified_address(reader.user)):
        raise Refusal("Confirm your e-mail address first.")
    old, _ = theirs.select_for_update().get_or_create(
        reader=reader, defaults={"frequency": frequency}
    )
    if old.frequency != frequency:
        due_at = next_after(old.last_sent_at, frequency) if old.last_sent_at else now
        theirs.update(frequency=frequency, chosen_at=now, due_at=due_at)


def pass_over_due_letters() -> None:
    """After a restore: any of these may have gone since the backup was taken."""
    now = timezone.now()
    for frequency in DAYS_APART:
        overdue = Subscription.objects.filter(frequency=frequency, due_at__lte=now)
        overdue.update(due_at=next_after(now, frequency))


def letter_details(reader: Reader) -> dict[str, object]:
    """For the reader's download."""
    sent = reader.sent_books.order_by("pk").values("sent_at", title=F("book__title"))
    return {"letter": frequency_of(reader), "sent_in_letters": list(sent)}
