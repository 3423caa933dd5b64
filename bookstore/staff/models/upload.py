from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from bookstore.core.models import Job

FOLDER = "imports"


def new_stored_name() -> str:
    return f"{FOLDER}/{uuid4().hex}"


class Upload(models.Model):
    """A file on its way into the shop, and the job of each step that it has reached."""

    class Kind(models.TextChoices):
        BOOKS = "books", "books or stock"
        RATINGS = "ratings", "ratings, sales or loans"
        READERS = "readers", "readers"

    kind = models.CharField(max_length=10, choices=Kind)
    filename = models.CharField(max_length=255)
    stored_name = models.CharField(max_length=100, default=new_stored_name)  # In "uploads".
    options = models.JSONField(default=dict)  # Those of ImportOptions.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    inspection = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    preview = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    application = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.filename

    @property
    def jobs(self) -> list[Job]:
        return [job for job in (self.inspection, self.preview, self.application) if job]

    @property
    def latest_job(self) -> Job | None:
        return self.application or self.preview or self.inspection

    @property
    def is_busy(self) -> bool:
        return not all(job.is_finished for job in self.jobs)

    @property
    def is_confirmed(self) -> bool:
        """Being imported, or imported. One whose import failed may be tried again."""
        return self.application is not None and self.application.state != Job.State.FAILED
