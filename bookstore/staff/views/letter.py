"""How the letter is going, and any reader's next one."""

from django.conf import settings
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_sameorigin

from bookstore.core.jobs import jobs_of
from bookstore.core.models import Job
from bookstore.letters import subscriptions
from bookstore.letters.sending import last_failure, send_letters
from bookstore.letters.writing import Letter, choose_shelves, write_letter
from bookstore.readers.models import Reader
from bookstore.staff import permissions
from bookstore.staff.screens import render_screen
from bookstore.staff.views.as_reader import ReaderChoiceForm

# A mail's styles are inline. It runs nothing.
_MAIL_POLICY = {
    "default-src": "'none'",
    "style-src": "'unsafe-inline'",
    "frame-ancestors": "'self'",
}


def letter(request: HttpRequest) -> HttpResponse:
    permissions.require(request, permissions.VIEW_AS_READER)
    form = ReaderChoiceForm(request.GET or None)
    reader = form.chosen()
    results = list(
        jobs_of(send_letters).filter(state=Job.State.DONE).values_list("result", flat=True)
    )
    return render_screen(
        request,
        "staff/letter.html",
        title="The letter",
        form=form,
        reader=reader,
        letter=reader and _preview(reader),
        missing=subscriptions.missing_settings(),
        failure=last_failure(),
        counts=dict(subscriptions.subscribers().values_list("frequency").annotate(Count("pk"))),
        waiting=subscriptions.due().count(),
        refused=sum(result.get("refused", 0) for result in results),
    )


@xframe_options_sameorigin
@never_cache
def letter_html(request: HttpRequest, pk: int) -> HttpResponse:
    permissions.require(request, permissions.VIEW_AS_READER)
    if not (preview := _preview(get_object_or_404(Reader, pk=pk))):
        raise Http404
    policy = "; ".join(map(" ".join, (settings.CONTENT_POLICY | _MAIL_POLICY).items()))
    return HttpResponse(preview.html, headers={"Content-Security-Policy": policy})


def _preview(reader: Reader) -> Letter | None:
    if not (shelves := choose_shelves(reader, preview=True)):
        return None
    frequency = subscriptions.frequency_of(reader)
    return write_letter(reader, shelves, to="", frequency=frequency, preview=True)
