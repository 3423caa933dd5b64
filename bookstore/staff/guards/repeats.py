"""A form that is sent twice, as by a double click or a reload, is saved once.

Its CSRF token is masked anew each time that a form is shown, so only a repeat sends all the same
values. Their digest goes in the admin's log, in the transaction that saves them.
"""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from bookstore.core.bulk import lock_topic


class RepeatGuard(admin.ModelAdmin):
    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        # A key's secret is not stored, so its admin must answer a repeat: see api/credentials.py.
        if self.opts.model_name == "apikey" or not (digest := _digest(request)):
            return super().changeform_view(request, object_id, *args, **kwargs)
        request.META["grundy.form_digest"] = digest
        with transaction.atomic():
            lock_topic(digest)  # The first click may still be saving.
            earlier = LogEntry.objects.filter(
                user=request.user.pk,
                content_type=get_content_type_for_model(self.model),
                change_message__contains=digest,
            ).first()
            saved = earlier and self.get_object(request, str(earlier.object_id))
            # A repeat is answered as the first was, so it needs the same permission.
            if saved and object_id is None and self.has_add_permission(request):
                return self.response_add(request, saved)
            if saved and object_id is not None and self.has_change_permission(request, saved):
                return self.response_change(request, saved)
            return super().changeform_view(request, object_id, *args, **kwargs)

    def construct_change_message(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        message = super().construct_change_message(request, *args, **kwargs)
        digest = request.META.get("grundy.form_digest")
        return [*message, {"form": digest}] if digest else message


def _digest(request: HttpRequest) -> str:
    if "csrfmiddlewaretoken" not in request.POST:
        return ""
    files = [(name, file.name, file.size) for name, file in request.FILES.items()]  # type: ignore[union-attr]
    sent = repr([request.path, list(request.POST.lists()), files])
    return salted_hmac("repeated form", sent, algorithm="sha256").hexdigest()[:32]
