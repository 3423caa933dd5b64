from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from bookstore.core.models import Job
from bookstore.staff.long_edits import edits_of
from bookstore.staff.screens import answer_poll, is_poll, progress_context, render_screen


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(edits_of(request), pk=pk)
    if is_poll(request):
        return answer_poll(request, job)
    if job.state == Job.State.DONE:
        messages.success(request, job.parameters["outcome"])
        return redirect(job.parameters["back"])
    title = job.parameters["title"]
    return render_screen(request, "staff/long_edit.html", title=title, **progress_context(job))
