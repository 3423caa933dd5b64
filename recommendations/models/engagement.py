from django.db import models


class ShelfDay(models.Model):
    """How one kind of shelf did on one day. It holds nothing about any reader."""

    day = models.DateField()
    shelf = models.CharField(max_length=120)
    shown = models.PositiveBigIntegerField(default=0)
    clicked = models.PositiveBigIntegerField(default=0)
    wanted = models.PositiveBigIntegerField(default=0)
    rated = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "shelf"], name="one_row_a_day")]

    def __str__(self) -> str:
        return f"{self.shelf} on {self.day}"
