"""The reader behind an account, and deleting both."""

from functools import partial

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import transaction

from bookstore.core.errors import Refusal
from bookstore.core.models import Revision
from bookstore.readers.library.uploads import forget_imports
from bookstore.readers.models import Reader
from bookstore.readers.order import take_position
from bookstore.readers.totals import recount_totals


def reader_of(user: User) -> Reader:
    """Made on first use, so it does not matter how the account came to be."""
    try:
        return user.reader
    except Reader.DoesNotExist:
        user.reader = Reader.objects.get_or_create(user=user)[0]
        return user.reader


def reader_named(username: str) -> Reader:
    accounts = User.objects.filter(username__iexact=username)
    if user := accounts.filter(username=username).first() or accounts.first():
        return reader_of(user)
    raise Refusal(f"No account has the username “{username}”.")


@transaction.atomic
def delete_reader(*, reader: Reader) -> None:
    """Deletes the reader, their account and all that they said. Their sales become anonymous."""
    take_position(reader.pk)
    rated = list(reader.ratings.values_list("book_id", flat=True))
    user = reader.user
    # A receipt number would lead back to the customer through the till.
    reader.sales.update(reader=None, receipt="")
    forget_imports(reader)
    _forget_admin_history(reader)
    reader.delete()
    if user:
        _forget_admin_history(user)
        transaction.on_commit(partial(_delete_sessions, user.pk))
        user.delete()
    recount_totals(rated)
    Revision.bump(Revision.Topic.ACTIVITY)
    Revision.bump(Revision.Topic.DISPLAY)  # For the histograms that web processes keep.


def _forget_admin_history(subject: Reader | User) -> None:
    kind = ContentType.objects.get_for_model(subject)
    LogEntry.objects.filter(content_type=kind, object_id=str(subject.pk)).delete()


def _delete_sessions(user_id: int) -> None:
    """They no longer let anyone in, but each holds the name that was used to sign in."""
    store = SessionStore()
    sessions = Session.objects.values_list("pk", "session_data").iterator()
    theirs = [key for key, data in sessions if store.decode(data).get(SESSION_KEY) == str(user_id)]
    Session.objects.filter(pk__in=theirs).delete()
