"""The import screens."""

import re

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from bookstore.core.errors import Refusal
from bookstore.core.models import Job
from bookstore.staff import permissions
from bookstore.staff.guards.repeats import form_digest, log_added, saved_earlier
from bookstore.staff.importing import steps
from bookstore.staff.importing.forms import ColumnsForm, UploadForm
from bookstore.staff.models import Upload
from bookstore.staff.screens import answer_poll, is_poll, progress_context, render_screen

RECENT_UPLOADS = 20
_COMMAND_LINE_HINT = re.compile(r" \(--[^()]*\)")


def choose_file(request: HttpRequest, kind: str) -> HttpResponse:
    if kind not in Upload.Kind.values:
        raise Http404
    permissions.require(request, permissions.IMPORT[kind])
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        form_digest(request)  # Before storage moves the file.
        upload = steps.receive(kind=kind, file=form.cleaned_data["file"], owner_id=request.user.pk)
        return redirect("admin:upload_columns", _without_repeat(request, upload).pk)
    recent = Upload.objects.filter(kind=kind).select_related("owner", "application")
    return render_screen(
        request,
        "staff/importing/choose.html",
        title=f"Import {Upload.Kind(kind).label}",
        kind=kind,
        kinds=[k for k in Upload.Kind if request.user.has_perms(permissions.IMPORT[k])],
        form=form,
        uploads=recent.order_by("-pk")[:RECENT_UPLOADS],
        kept_days=steps.KEPT_FOR.days,
    )


def columns(request: HttpRequest, pk: int) -> HttpResponse:
    upload = permitted_upload(request, pk)
    if is_poll(request):
        return answer_poll(request, upload.inspection)
    if upload.is_confirmed:
        return redirect("admin:upload", pk)
    form = ColumnsForm(request.POST if request.method == "POST" else None, upload=upload)
    try:
        if form.options.is_valid():
            options = form.options.cleaned_data
            if form.options.changes_the_columns or not form.is_understood:
                steps.inspect(upload=upload, options=options)
                messages.info(request, "The file has been read again. Check its columns.")
                return redirect("admin:upload_columns", pk)
            if form.is_valid():
                steps.preview(upload=upload, options=options | {"mapping": form.mapping()})
                return redirect("admin:upload", pk)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    is_kept = steps.has_file(upload)
    return _render_step(request, "columns", upload, upload.inspection, form=form, is_kept=is_kept)


def outcome(request: HttpRequest, pk: int) -> HttpResponse:
    """The preview, then the import's progress, then its report."""
    upload = permitted_upload(request, pk)
    if is_poll(request):
        return answer_poll(request, upload.latest_job)
    if request.method == "POST":
        try:
            if "discard" in request.POST:
                steps.discard(upload=upload)
                return redirect("admin:import", upload.kind)
            if "take_back" in request.POST:
                permissions.require(request, permissions.TAKE_BACK_SALES)
                count = steps.take_back(upload=upload)
                messages.success(request, f"Sales and loans taken back: {count:,}.")
                if not steps.has_file(upload):
                    steps.discard(upload=upload)
                    return redirect("admin:import", upload.kind)
                return redirect("admin:upload_columns", pk)
            steps.confirm(upload=upload, preview_id=request.POST.get("preview", ""))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("admin:upload", pk)
    if upload.preview is None or upload.preview.state == Job.State.FAILED:
        return redirect("admin:upload_columns", pk)  # Where the cause can be put right.
    return _render_step(request, "outcome", upload, upload.latest_job)


def permitted_upload(request: HttpRequest, pk: int) -> Upload:
    upload = get_object_or_404(Upload, pk=pk)
    permissions.require(request, permissions.IMPORT[upload.kind])
    return upload


def _without_repeat(request: HttpRequest, upload: Upload) -> Upload:
    """Of a double click's two uploads, keeps the first. Storing them needed no lock."""
    with transaction.atomic():
        earlier = saved_earlier(request, Upload)
        first = earlier and Upload.objects.filter(pk=earlier, application=None).first()
        if not first:
            log_added(request, upload)
            return upload
    steps.discard(upload=upload)
    return first


def _render_step(
    request: HttpRequest, step: str, upload: Upload, job: Job | None, **context: object
) -> HttpResponse:
    error = upload.latest_job.error if upload.latest_job else ""
    return render_screen(
        request,
        f"staff/importing/{step}.html",
        title=f"Import “{upload}”",
        upload=upload,
        error=_COMMAND_LINE_HINT.sub(" (under Options)", error.replace(" (--column)", "")),
        **progress_context(job),
        **context,
    )
