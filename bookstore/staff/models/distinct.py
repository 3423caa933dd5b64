from django.db import models


class DistinctPair(models.Model):
    """Two books, authors or genres that look alike, and that staff have said are not the same."""

    kind = models.CharField(max_length=10)
    lower_id = models.BigIntegerField()
    higher_id = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["kind", "lower_id", "higher_id"], name="distinct_once")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.lower_id} is not {self.higher_id}"
