"""Importing an uploaded export in the background. It holds private notes, so it is not kept."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import uuid4

from django.core.files.storage import storages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.jobs import JobRun, enqueue, jobs_of
from bookstore.core.models import Job
from bookstore.readers.library.importing import import_library
from bookstore.readers.library.reading import MAX_BYTES, TOO_LARGE
from bookstore.readers.models import Reader

FOLDER = "libraries"
# One this small takes a second or two, and its reader should not wait behind a rebuild.
QUICK_BYTES = MAX_BYTES // 10
TIME_TO_QUEUE = timedelta(minutes=5)


def start_import(*, reader: Reader, upload: UploadedFile) -> Job:
    size = upload.size or 0
    if size > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    name = storages["uploads"].save(f"{FOLDER}/{uuid4().hex}", upload)
    job = enqueue(
        import_upload,
        {"reader_id": reader.pk, "upload": name},
        queue=Job.Queue.QUICK if size <= QUICK_BYTES else Job.Queue.HEAVY,
        key=_key(reader),
    )
    if job.parameters["upload"] != name:
        storages["uploads"].delete(name)
        raise Refusal("Your last file is still being imported. Wait for it to finish.")
    return job


def imports_of(reader: Reader) -> QuerySet[Job]:
    """Newest first."""
    return jobs_of(import_upload).filter(key=_key(reader))


def import_upload(run: JobRun, *, reader_id: int, upload: str) -> dict[str, Any]:
    try:
        if "rows" not in run.checkpoint:  # Otherwise only saying so was left to do.
            reader = Reader.objects.get(pk=reader_id)
            with storages["uploads"].open(upload) as file:
                report = import_library(reader=reader, file=file, progress=run.report)
            run.save_checkpoint({"rows": len(report.lines)})
    except Exception as error:
        # The next attempt needs the file, and so does a worker that has taken the job over.
        if not run.will_retry(error) and run.while_leased().exists():
            storages["uploads"].delete(upload)
        raise
    storages["uploads"].delete(upload)
    return run.checkpoint


def forget_imports(reader: Reader) -> None:
    """Deletes their jobs, which stops a running one, and any file not yet read."""
    jobs = imports_of(reader)
    for job in jobs:
        transaction.on_commit(partial(storages["uploads"].delete, job.parameters["upload"]))
    jobs.delete()


def delete_stray_uploads() -> None:
    """Those left by a job that was never queued, or that killed every worker that took it."""
    storage = storages["uploads"]
    unfinished = jobs_of(import_upload).filter(state__in=Job.UNFINISHED)
    needed = {job.parameters["upload"] for job in unfinished}
    with suppress(FileNotFoundError):
        for name in {f"{FOLDER}/{file}" for file in storage.listdir(FOLDER)[1]} - needed:
            if storage.get_modified_time(name) < timezone.now() - TIME_TO_QUEUE:
                storage.delete(name)


def _key(reader: Reader) -> str:
    return f"library-of-{reader.pk}"
