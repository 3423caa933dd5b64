from django.conf import settings
from django.db import models
from django.utils import timezone

from bookstore.catalog.models import Author, Book, Genre
from bookstore.core.public_ids import new_reader_id

# A thousand new accounts weigh about as much as one established reader. Stored trust is a multiple
# of this power of two, so that weighed totals add up exactly.
LEAST_TRUST = 2**-10


class Reader(models.Model):
    """Someone whose reading the shop knows of: an account, a customer number, or both."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        null=True,
        blank=True,
        on_delete=models.PROTECT,  # `delete_reader` also puts the books' totals right.
        related_name="reader",
    )
    external_id = models.CharField(
        max_length=100,
        unique=True,
        default=new_reader_id,
        help_text="The shop's own id for this reader, or a generated one.",
    )
    birth_year = models.PositiveSmallIntegerField(null=True, blank=True)
    region = models.CharField(max_length=100, blank=True)
    favourite_genres = models.ManyToManyField(Genre, blank=True, related_name="+")
    muted_genres = models.ManyToManyField(Genre, blank=True, related_name="+")
    muted_authors = models.ManyToManyField(Author, blank=True, related_name="+")
    # Such as gifts. What the reader did with these shapes neither their shelves nor a model.
    not_for_me = models.ManyToManyField(Book, blank=True, related_name="+")
    excluded = models.BooleanField(
        default=False, editable=False, help_text="Left out of every model and average."
    )
    # The weight of their own ratings in averages and public orders. Each rebuild sets it.
    trust = models.FloatField(default=LEAST_TRUST, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # The last place given out in this reader's order, which ratings, statuses and sales share.
    last_position = models.BigIntegerField(default=0, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(excluded=True), name="excluded_readers")
        ]
        constraints = [
            models.CheckConstraint(condition=~models.Q(external_id=""), name="reader_has_id")
        ]

    def __str__(self) -> str:
        return self.external_id


class EmailKey(models.Model):
    """Turns e-mail addresses into ids. Being data, it outlasts a restore and a new secret key."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    secret = models.CharField(max_length=64)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return "The key of e-mail ids"
