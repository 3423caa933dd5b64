"""What the screens outside Django's own lists and forms share."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django_htmx.http import HttpResponseClientRefresh

from bookstore.core.models import Heartbeat, Job


def render_screen(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    return TemplateResponse(request, template, admin.site.each_context(request) | context)


def is_poll(request: HttpRequest) -> bool:
    """Whether this is a progress bar asking its page how far the job has got."""
    return request.headers.get("HX-Target") == "progress"


def answer_poll(request: HttpRequest, job: Job | None) -> HttpResponse:
    if job is None or job.is_finished:
        return HttpResponseClientRefresh()
    return TemplateResponse(request, "staff/progress.html", progress_context(job))


def progress_context(job: Job | None) -> dict[str, Any]:
    waiting = job is not None and job.state == Job.State.QUEUED
    return {"job": job, "stalled": waiting and not Heartbeat.any_recent()}
