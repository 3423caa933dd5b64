"""The steps of an upload. Only `confirm` leads to a change in the shop."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.files.storage import storages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.jobs import enqueue, run_job
from bookstore.core.jobs.queueing import Handler
from bookstore.core.models import Job
from bookstore.readers.bulk.sales import take_back_sales
from bookstore.readers.history import is_limited
from bookstore.staff.importing.jobs import apply_upload, inspect_upload, preview_upload
from bookstore.staff.models.upload import FOLDER, Upload

KEPT_FOR = timedelta(days=7)
# In a shop that limits history, a file of sales or loans would tell what the tables no longer do.
UNCONFIRMED_KEPT_FOR = timedelta(days=1)
REFUSED_ROWS_KEPT_FOR = timedelta(hours=1)
SMALL_FILE_BYTES = 2**20


def receive(*, kind: str, file: UploadedFile, owner_id: int | None) -> Upload:
    # The row comes first, or pruning could take the file.
    upload = Upload.objects.create(kind=kind, filename=file.name or "", owner_id=owner_id)
    storages["uploads"].save(upload.stored_name, file)
    inspect(upload=upload, options={})
    return upload


def inspect(*, upload: Upload, options: dict[str, Any]) -> None:
    """Finds the columns afresh, as after a change of sheet."""
    if not has_file(upload):
        raise Refusal("The uploaded file is no longer there. Upload it again.")
    with transaction.atomic():
        upload = _start_over(upload, options, [upload.inspection_id])
        upload.inspection = _enqueue(inspect_upload, upload)
        upload.save()
    if storages["uploads"].size(upload.stored_name) <= SMALL_FILE_BYTES:
        run_job(upload.inspection.pk)  # Quicker than waiting for a worker, which may be busy.


@transaction.atomic
def preview(*, upload: Upload, options: dict[str, Any]) -> None:
    upload = _start_over(upload, options, [])
    upload.preview = _enqueue(preview_upload, upload)
    upload.save()


@transaction.atomic
def confirm(*, upload: Upload, preview_id: str) -> None:
    """Imports the file as it was previewed. A second click does nothing."""
    upload = _locked(upload)
    if upload.is_confirmed:
        return
    seen = upload.preview
    if seen is None or str(seen.pk) != preview_id or seen.state != Job.State.DONE:
        raise Refusal("The columns have changed since that preview. Look at the new one first.")
    upload.application = _enqueue(apply_upload, upload)
    upload.save()


def take_back(*, upload: Upload) -> int:
    """Deletes the sales that the file added, and leaves it ready to be imported again."""
    job = upload.application
    if job is None or not job.result.get("sales_digest"):
        raise Refusal("This file has no sales or loans to take back.")
    count = take_back_sales(file_digest=int(job.result["sales_digest"]))
    Job.objects.filter(pk__in=filter(None, [job.pk, upload.preview_id])).delete()
    return count


@transaction.atomic
def discard(*, upload: Upload) -> None:
    """Deletes the file and all that quotes it. What was imported stays."""
    upload = _locked(upload)
    if upload.application and not upload.application.is_finished:
        raise Refusal("This file is being imported. Wait until that has finished.")
    Job.objects.filter(parameters__name=upload.stored_name).delete()
    upload.delete()
    _delete_unclaimed_files()


def prune() -> None:
    for upload in Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR):
        if not upload.is_busy:
            discard(upload=upload)
    if is_limited():
        for upload in Upload.objects.filter(kind=Upload.Kind.RATINGS):
            _forget_rows(upload)
    _delete_unclaimed_files()  # A preview may write its report just after its upload has gone.


def has_file(upload: Upload) -> bool:
    return storages["uploads"].exists(upload.stored_name)


def _forget_rows(upload: Upload) -> None:
    """Of a file that has been imported, only the report stays."""
    job, now = upload.application, timezone.now()
    if job and job.finished_at and job.state == Job.State.DONE:
        storages["uploads"].delete(upload.stored_name)
        Job.objects.filter(pk__in=filter(None, [upload.inspection_id])).delete()  # It has samples.
        if job.finished_at < now - REFUSED_ROWS_KEPT_FOR and job.result.get("refused_file"):
            storages["uploads"].delete(job.result.pop("refused_file"))
            job.save(update_fields=["result"])
    elif upload.created_at < now - UNCONFIRMED_KEPT_FOR and not upload.is_busy:
        discard(upload=upload)


def _delete_unclaimed_files() -> None:
    """An upload claims its file and the reports that are named after it."""
    storage = storages["uploads"]
    with suppress(FileNotFoundError):  # Nothing has ever been uploaded.
        names = [f"{FOLDER}/{name}" for name in storage.listdir(FOLDER)[1]]
        claimed = tuple(Upload.objects.values_list("stored_name", flat=True))
        for name in names:
            if not name.startswith(claimed):
                storage.delete(name)


def _start_over(upload: Upload, options: dict[str, Any], also: list[int | None]) -> Upload:
    """Forgets the preview. A worker that is still at it stops, having lost its job."""
    upload = _locked(upload)
    if upload.is_confirmed:
        raise Refusal("This file has been confirmed, so its columns can no longer be changed.")
    Job.objects.filter(
        pk__in=filter(None, [upload.preview_id, upload.application_id, *also])
    ).delete()
    upload.options, upload.preview, upload.application = options, None, None
    return upload


def _enqueue(handler: Handler, upload: Upload) -> Job:
    parameters = {"kind": upload.kind, "name": upload.stored_name, "options": upload.options}
    return enqueue(handler, parameters, owner_id=upload.owner_id)


def _locked(upload: Upload) -> Upload:
    if found := Upload.objects.select_for_update().filter(pk=upload.pk).first():
        return found
    raise Refusal("This upload has been deleted.")
