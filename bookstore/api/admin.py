from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from bookstore.api.credentials import create_key, revoke
from bookstore.api.models import ApiKey, Credential, ReaderToken, WidgetSettings
from bookstore.api.widget.screen import WidgetAdmin

admin.site.register(WidgetSettings, WidgetAdmin)


class CredentialAdmin(admin.ModelAdmin):
    actions = ["revoke_selected"]
    list_filter = [("revoked_at", admin.EmptyFieldListFilter)]
    ordering = ["-pk"]

    @admin.display(boolean=True, ordering="revoked_at")
    def live(self, credential: Credential) -> bool:
        return credential.revoked_at is None

    @admin.action(description="Revoke the selected %(verbose_name_plural)s", permissions=["change"])
    def revoke_selected(self, request: HttpRequest, selected: QuerySet[Credential]) -> None:
        for credential in selected.filter(revoked_at=None):
            self.log_change(request, credential, "Revoked.")
        self.message_user(
            request, f"Revoked {revoke(credentials=selected)}, with immediate effect."
        )

    def save_model(self, request: HttpRequest, obj: Credential, form: Any, change: bool) -> None:
        # Saving the whole row could undo a revocation made in the same instant.
        obj.save(update_fields=form.changed_data)


@admin.register(ApiKey)
class ApiKeyAdmin(CredentialAdmin):
    list_display = ["name", "hint", "feedback", "catalogue", "last_used_on", "live"]
    search_fields = ["name", "hint"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ApiKey]:
        return super().get_queryset(request).filter(reader=None)

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        # A key's scopes are fixed: whoever held it while it could do less would gain the more.
        fixed = ["feedback", "catalogue", "hint", "created_at", "last_used_on", "revoked_at"]
        return fixed if obj else []

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> ApiKey:
        if change:
            return super().save_form(request, form, change)
        form_id = request.POST.get("csrfmiddlewaretoken", "")
        form.instance, secret = create_key(form_id=form_id, **form.cleaned_data)
        request.META["grundy.new_key"] = secret
        return form.save(commit=False)

    def response_add(
        self, request: HttpRequest, obj: ApiKey, post_url_continue: str | None = None
    ) -> HttpResponse:
        """Shows the secret in this answer, since a message would store it in a cookie."""
        if obj.revoked_at:
            return redirect("admin:api_apikey_change", obj.pk)
        context = self.admin_site.each_context(request) | {
            "title": f"The key “{obj.name}” is ready",
            "secret": request.META.pop("grundy.new_key"),
        }
        return TemplateResponse(request, "api/admin_new_key.html", context)


@admin.register(ReaderToken)
class ReaderTokenAdmin(CredentialAdmin):
    list_display = ["name", "reader__user", "hint", "feedback", "last_used_on", "live"]
    list_select_related = ["reader__user"]
    search_fields = ["name", "hint", "reader__user__username"]
    readonly_fields = ["name", "reader", "feedback", "hint", "last_used_on", "revoked_at"]
    exclude = ["catalogue"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ReaderToken]:
        return super().get_queryset(request).exclude(reader=None)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
