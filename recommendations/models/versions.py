from django.db import models
from django.utils import timezone


class ModelVersion(models.Model):
    """One immutable model: which stored arrays make it up, and which data it learned from."""

    format = models.PositiveIntegerField()
    arrays = models.JSONField(help_text="Each array's path, digest and size, by its name.")
    size = models.BigIntegerField(help_text="In bytes.")
    options = models.CharField(max_length=1000, help_text="What the engine was told.")
    data_as_of = models.DateTimeField()
    catalogue_revision = models.BigIntegerField()
    activity_revision = models.BigIntegerField()
    last_book_id = models.BigIntegerField()
    books = models.PositiveIntegerField()
    readers = models.PositiveIntegerField()
    events = models.PositiveBigIntegerField()
    ranker_fitted_at = models.DateTimeField()
    build_seconds = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)
    fault = models.TextField(blank=True, help_text="Why it could not be opened.")

    def __str__(self) -> str:
        return f"model {self.pk}"


class LiveModel(models.Model):
    """The one row that says which model serves."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    version = models.ForeignKey(ModelVersion, null=True, on_delete=models.PROTECT, related_name="+")
    previous = models.ForeignKey(
        ModelVersion, null=True, on_delete=models.PROTECT, related_name="+"
    )
    data_as_of = models.DateTimeField(null=True)
    held = models.BooleanField(default=False, help_text="Staff went back to it, so it stays.")

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_live_model")]

    def __str__(self) -> str:
        return f"live: {self.version}"

    @classmethod
    def load(cls) -> "LiveModel":
        return cls.objects.select_related("version", "previous").first() or cls()
