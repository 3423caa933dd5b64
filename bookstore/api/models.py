from django.db import models
from django.db.models import Q
from django.utils import timezone

from bookstore.readers.models import Reader


class Credential(models.Model):
    """A shop's API key or, if it has a reader, that reader's token. Every one can read."""

    name = models.CharField(max_length=100, help_text="What uses it, such as “Till” or “Phone”.")
    reader = models.ForeignKey(
        Reader, null=True, editable=False, on_delete=models.CASCADE, related_name="tokens"
    )
    # The secret is long and random, so a fast hash protects it as well as a slow one would.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    hint = models.CharField("starts with", max_length=20, editable=False)
    feedback = models.BooleanField(
        default=False, help_text="Can list, save and delete readers’ ratings, statuses and sales."
    )
    catalogue = models.BooleanField(default=False, help_text="Can add, change and hide books.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    last_used_on = models.DateField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        default_permissions = ()
        constraints = [
            models.CheckConstraint(
                condition=Q(reader=None) | Q(catalogue=False), name="only_keys_edit_catalogue"
            )
        ]

    def __str__(self) -> str:
        return self.name


class ApiKey(Credential):
    """The credentials without a reader, so that the admin lists and permits them apart."""

    class Meta:
        proxy = True
        verbose_name = "API key"


class ReaderToken(Credential):
    """The credentials with a reader."""

    class Meta:
        proxy = True
