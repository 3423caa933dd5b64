from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Background work. This row is the truth; a broker message only says "look at it"."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Queue(models.TextChoices):
        QUICK = "quick"
        HEAVY = "heavy"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    handler = models.CharField(max_length=200, db_index=True)
    parameters = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, choices=Queue, default=Queue.HEAVY)
    key = models.CharField(max_length=200, blank=True, help_text="Unfinished jobs never share one.")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    # While queued, when to send the message again; while running, when the lease ends.
    due_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    checkpoint = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=models.Q(state__in=["queued", "running"]) & ~models.Q(key=""),
                name="one_unfinished_job_per_key",
            )
        ]

    def __str__(self) -> str:
        return f"{self.handler.rpartition('.')[2].replace('_', ' ')} #{self.pk}"

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED


class Heartbeat(models.Model):
    """When a worker last took a task from beat."""

    worker = models.CharField(primary_key=True, max_length=255)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.worker

    @classmethod
    def any_recent(cls) -> bool:
        """Whether beat, the broker and a worker have all been working in the last six ticks."""
        since = timezone.now() - timedelta(seconds=6 * settings.TICK_SECONDS)
        return cls.objects.filter(seen_at__gte=since).exists()
