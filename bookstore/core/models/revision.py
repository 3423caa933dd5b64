import time

from django.db import connection, models


class Revision(models.Model):
    """A number that rises whenever a kind of data changes, so others can tell that it has."""

    class Topic(models.TextChoices):
        CATALOGUE = "catalogue"  # Books, editions, authors, series and genres.
        ACTIVITY = "activity"  # Readers, ratings, statuses and sales.
        DISPLAY = "display"  # Shop settings and staff picks, which no model learns from.
        MODEL = "model"  # Which model is live.
        UNLINKING = "unlinking"  # Sales lost their readers, whom earlier models still know.

    topic = models.CharField(primary_key=True, max_length=20, choices=Topic)
    number = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.topic} {self.number}"

    @classmethod
    def bump(cls, topic: Topic) -> None:
        """Call this last in the transaction that makes the change: it locks a shared row."""
        # Following the clock means that a number never comes back after a rollback or a restore.
        with connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO core_revision (topic, number) VALUES (%s, %s) "
                "ON CONFLICT (topic) DO UPDATE SET number = CASE "
                "WHEN excluded.number > core_revision.number THEN excluded.number "
                "ELSE core_revision.number + 1 END",
                [topic.value, time.time_ns() // 1000],
            )

    @classmethod
    def current(cls) -> dict[str, int]:
        with connection.cursor() as cursor:
            cursor.execute("SELECT topic, number FROM core_revision")
            return _NEVER_CHANGED | dict(cursor.fetchall())


_NEVER_CHANGED = dict.fromkeys(Revision.Topic.values, 0)
