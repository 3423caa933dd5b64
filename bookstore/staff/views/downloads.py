"""The CSV files that staff take away."""

from pathlib import PurePath

from django.core.files.storage import storages
from django.http import FileResponse, Http404, HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from bookstore.catalog.importing.exporting import HEADER, catalogue_rows
from bookstore.core.tables.writing import csv_chunks
from bookstore.staff import permissions
from bookstore.staff.views.importing import permitted_upload

_CSV = "text/csv; charset=utf-8"


def refused_rows(request: HttpRequest, pk: int) -> FileResponse:
    upload = permitted_upload(request, pk)
    name = upload.latest_job and upload.latest_job.result.get("refused_file")
    if not name or not storages["uploads"].exists(name):
        raise Http404
    filename = f"{PurePath(upload.filename).stem}, refused rows.csv"
    file = storages["uploads"].open(name)
    return FileResponse(file, as_attachment=True, filename=filename, content_type=_CSV)


def export_books(request: HttpRequest) -> StreamingHttpResponse:
    permissions.require(request, permissions.EXPORT_BOOKS)
    disposition = content_disposition_header(True, f"catalogue-{timezone.localdate()}.csv")
    return StreamingHttpResponse(
        csv_chunks(HEADER, catalogue_rows(), for_excel=True),
        content_type=_CSV,
        headers={"Content-Disposition": disposition},
    )
