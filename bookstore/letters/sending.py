"""Sends each letter at most once.

A letter is recorded as sent before it is handed over, and that is undone only if the mail server
refused it before it had any of the text. So a failure can cost one letter, and never repeats one.
"""

from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused

from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.jobs import JobRun, enqueue, jobs_of
from bookstore.core.models import Job
from bookstore.letters.models import SentBook, Subscription
from bookstore.letters.subscriptions import due, missing_settings, next_after
from bookstore.letters.writing import NOT_AGAIN_FOR, choose_shelves, write_letter
from bookstore.readers.addresses import verified_address
from recommendations.engagement import Event, report
from recommendations.live import live_model

RETRY_AFTER = timedelta(hours=1)
RETRY_EMPTY_AFTER = timedelta(days=1)
# Imports and rebuilds take their turn between one job and the next.
LETTERS_PER_JOB = 200


def queue_letters() -> None:
    SentBook.objects.filter(sent_at__lte=timezone.now() - NOT_AGAIN_FOR).delete()
    failed = last_failure()
    resting = failed and failed.finished_at and timezone.now() < failed.finished_at + RETRY_AFTER
    if not (missing_settings() or resting) and due().exists():
        enqueue(send_letters, key="send letters")


def last_failure() -> Job | None:
    last = jobs_of(send_letters).exclude(state__in=Job.UNFINISHED).first()
    return last if last and last.state == Job.State.FAILED else None


def send_letters(run: JobRun) -> dict[str, int]:
    live_model(patient=True)
    outcomes: Counter[str] = Counter()
    waiting = list(due().order_by("due_at").values_list("pk", flat=True)[:LETTERS_PER_JOB])
    for number, pk in enumerate(waiting):
        run.report("Sending letters", number / len(waiting))
        if subscription := due().filter(pk=pk).select_related("reader__user").first():
            outcomes[_send(subscription)] += 1
    return dict(outcomes)


def _send(subscription: Subscription) -> str:
    reader, now = subscription.reader, timezone.now()
    shelves = choose_shelves(reader)
    address = reader.user and verified_address(reader.user)
    if not (shelves and address):
        Subscription.objects.filter(pk=subscription.pk, due_at=subscription.due_at).update(
            due_at=now + RETRY_EMPTY_AFTER
        )
        return "empty"
    letter = write_letter(reader, shelves, to=address, frequency=subscription.frequency)
    # One for each letter: a server that hangs up on an old connection would cost a letter.
    server = get_connection()
    try:
        server.open()
        if not _record(subscription, [i.book.id for shelf in shelves for i in shelf.items], now):
            return "called off"
        if not _hand_over(server, letter.message, subscription, now):
            return "refused"
    except OSError as error:  # As all of smtplib's are. Its text may hold the reader's address.
        code = f" {error.smtp_code}" if isinstance(error, SMTPDataError | SMTPSenderRefused) else ""
        raise Refusal(f"The mail server failed ({type(error).__name__}{code}).") from None
    finally:
        with suppress(OSError):
            server.close()
    for shelf in shelves:
        report(shelf.key, Event.SHOWN)
    return "sent"


@transaction.atomic
def _record(subscription: Subscription, book_ids: list[int], now: datetime) -> bool:
    """False if another worker has taken it, or the reader has just changed their mind."""
    pk, frequency = subscription.pk, subscription.frequency
    unchanged = Subscription.objects.filter(pk=pk, frequency=frequency, due_at=subscription.due_at)
    if not unchanged.update(last_sent_at=now, due_at=next_after(now, frequency)):
        return False
    SentBook.objects.bulk_create(
        SentBook(reader_id=subscription.reader_id, book_id=book, sent_at=now) for book in book_ids
    )
    return True


def _hand_over(
    server: BaseEmailBackend, message: EmailMessage, subscription: Subscription, now: datetime
) -> bool:
    """False if it is this reader's address that is refused, which must not hold up the others."""
    next_letter = next_after(now, subscription.frequency)
    try:
        server.send_messages([message])
    except SMTPSenderRefused:
        _undo(subscription, now, due_at=now)
        raise
    except SMTPRecipientsRefused as refusal:
        for_now = all(code < 500 for code, _ in refusal.recipients.values())
        _undo(subscription, now, due_at=now + RETRY_AFTER if for_now else next_letter)
        return False
    except ValueError:  # Django cannot spell the address for SMTP.
        _undo(subscription, now, due_at=next_letter)
        return False
    return True


@transaction.atomic
def _undo(subscription: Subscription, sent_at: datetime, *, due_at: datetime) -> None:
    Subscription.objects.filter(pk=subscription.pk).update(
        last_sent_at=subscription.last_sent_at, due_at=due_at
    )
    SentBook.objects.filter(reader=subscription.reader_id, sent_at=sent_at).delete()
