from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from bookstore.core.models import Revision
from bookstore.core.revisions import kept_until_changed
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


class WidgetSettings(models.Model):
    """There is one row at most."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    sites = models.TextField(
        "your site’s addresses",
        blank=True,
        help_text="One to a line, such as https://shop.example. With and without www are two "
        "addresses. Shelves show only on these sites.",
    )
    secret_salt = models.CharField(max_length=32, blank=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "shelves on your site"
        default_permissions = ("change",)
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_widget_settings")]

    def __str__(self) -> str:
        return "Shelves on your site"

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        Revision.bump(Revision.Topic.DISPLAY)

    @classmethod
    def load(cls) -> "WidgetSettings":
        return cls.objects.first() or cls()


widget_settings = kept_until_changed(Revision.Topic.DISPLAY)(WidgetSettings.load)
