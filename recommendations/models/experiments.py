from secrets import token_hex

from django.db import models
from django.utils import timezone

from bookstore.readers.models import Reader


def new_seed() -> str:
    return token_hex(8)


class Experiment(models.Model):
    """Two strategies for "For you", and what readers went on to buy under each."""

    class Measure(models.TextChoices):
        COPIES = "copies", "Books bought or borrowed"
        REVENUE = "revenue", "Revenue"

    first = models.CharField(max_length=20)
    second = models.CharField(max_length=20)
    measure = models.CharField(max_length=10, choices=Measure, default=Measure.COPIES)
    seed = models.CharField(max_length=16, default=new_seed, help_text="Deals readers into arms.")
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    result = models.JSONField(null=True)
    measured_at = models.DateTimeField(null=True)
    # Where sales lose their readers, those before this moment are in each participant's `banked`.
    banked_until = models.DateTimeField(null=True)
    banked_sales = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"

    @property
    def strategies(self) -> tuple[str, str]:
        return self.first, self.second


class Participant(models.Model):
    """A reader who was given an experiment's shelf. Only these are compared."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="participants")
    reader = models.ForeignKey(Reader, models.CASCADE, related_name="experiments")
    arm = models.PositiveSmallIntegerField(help_text="0 for the first strategy, 1 for the second.")
    joined_on = models.DateField(default=timezone.localdate)
    banked = models.FloatField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["experiment", "reader"], name="joined_once")]

    def __str__(self) -> str:
        return f"{self.reader} in {self.experiment}"
