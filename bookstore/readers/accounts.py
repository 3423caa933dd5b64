"""The reader behind an account, and deleting both."""

from django.contrib.auth.models import User
from django.db import transaction

from bookstore.core.models import Revision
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


@transaction.atomic
def delete_reader(*, reader: Reader) -> None:
    """Deletes the reader, their account and all that they said. Their sales become anonymous."""
    take_position(reader.pk)
    rated = list(reader.ratings.values_list("book_id", flat=True))
    user = reader.user
    # A receipt number would lead back to the customer through the till.
    reader.sales.update(reader=None, receipt="")
    reader.delete()
    if user:
        user.delete()
    recount_totals(rated)
    Revision.bump(Revision.Topic.ACTIVITY)
