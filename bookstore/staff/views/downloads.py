"""The CSV files that staff take away."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any

from django.core.files.storage import storages
from django.http import FileResponse, Http404, HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from bookstore.catalog.importing.exporting import HEADER, catalogue_rows
from bookstore.core.tables.writing import csv_chunks
from bookstore.staff import permissions
from bookstore.staff.dashboard.shelf_use import EXPORT_HEADER, ShelfUse, weeks_asked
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
    return _todays_file("catalogue", HEADER, catalogue_rows())


def export_earnings(request: HttpRequest) -> StreamingHttpResponse:
    permissions.require(request, permissions.VIEW_DASHBOARD)
    use = ShelfUse(weeks_asked(request.GET.get("weeks", "")))
    return _todays_file("shelves", EXPORT_HEADER, list(use.export_rows()))


def _todays_file(
    name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{name}-{timezone.localdate()}.csv")
    return StreamingHttpResponse(
        csv_chunks(header, rows, for_excel=True),
        content_type=_CSV,
        headers={"Content-Disposition": disposition},
    )
