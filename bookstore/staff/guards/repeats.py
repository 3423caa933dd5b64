"""A form that is sent twice, as by a double click or a reload, is saved once.

Its CSRF token is masked anew each time that a form is shown, so only a repeat sends all the same
values. Their digest goes in the admin's log, in the transaction that saves them.
"""

import hashlib
import json
from typing import Any, cast

from django.contrib import admin
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from bookstore.core.bulk import lock_topic


class RepeatGuard(admin.ModelAdmin):
    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        # A key's secret is not stored, so its admin must answer a repeat: see api/credentials.py.
        if self.opts.model_name == "apikey" or not form_digest(request):
            return super().changeform_view(request, object_id, *args, **kwargs)
        with transaction.atomic():
            earlier = saved_earlier(request, self.model)
            saved = earlier and self.get_object(request, earlier)
            # A repeat is answered as the first was, so it needs the same permission.
            if saved and object_id is None and self.has_add_permission(request):
                return self.response_add(request, saved)
            if saved and object_id is not None and self.has_change_permission(request, saved):
                return self.response_change(request, saved)
            return super().changeform_view(request, object_id, *args, **kwargs)

    def construct_change_message(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        message = super().construct_change_message(request, *args, **kwargs)
        digest = form_digest(request)
        return [*message, {"form": digest}] if digest else message


def saved_earlier(request: HttpRequest, model: type[Model]) -> str | None:
    """The key of the row that this very form last saved. Call it in the transaction that saves."""
    if not (digest := form_digest(request)):
        return None
    lock_topic(digest)  # The first click may still be saving.
    entries = LogEntry.objects.filter(
        user=request.user.pk,
        content_type=get_content_type_for_model(model),
        change_message__contains=digest,
    )
    return entries.values_list("object_id", flat=True).first()


def log_added(request: HttpRequest, row: Model) -> None:
    """For a screen that is not a model's admin, so that `saved_earlier` finds the row."""
    LogEntry.objects.create(
        user_id=cast(int, request.user.pk),
        content_type=get_content_type_for_model(row),
        object_id=str(row.pk),
        action_flag=ADDITION,
        change_message=json.dumps([{"added": {}}, {"form": form_digest(request)}]),
    )


def form_digest(request: HttpRequest) -> str:
    """Kept with the request, since it reads every file."""
    if "csrfmiddlewaretoken" not in request.POST:
        return ""
    if "grundy.form_digest" not in request.META:
        files = [(name, _file_digest(file)) for name, file in request.FILES.items()]
        sent = repr([request.path, list(request.POST.lists()), files])
        digest = salted_hmac("repeated form", sent, algorithm="sha256").hexdigest()[:32]
        request.META["grundy.form_digest"] = digest
    return request.META["grundy.form_digest"]


def _file_digest(file: Any) -> str:
    # After Back, a corrected file may have the same name and size.
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()
    file.seek(0)
    return digest
