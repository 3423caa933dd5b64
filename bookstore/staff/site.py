"""Django's admin site, with the shop's sign-in and the screens that belong to no model."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib.admin import AdminSite, ModelAdmin
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver


class StaffSite(AdminSite):
    """It is made before the models are loaded, so its methods import what they need."""

    site_title = "Back office"
    index_title = "What would you like to do?"
    index_template = "staff/home.html"
    enable_nav_sidebar = False
    empty_value_display = "–"

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Guards the forms of every admin, those of Django and of other apps included."""
        from bookstore.staff.guards import RepeatGuard, StaleFormGuard

        plain = admin_class or ModelAdmin
        bases = (RepeatGuard, StaleFormGuard, plain)
        guarded = type(plain.__name__, bases, {"__module__": plain.__module__})
        super().register(model_or_iterable, guarded, **options)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        from bookstore.staff.urls import screens

        return [*screens(self), *super().get_urls()]

    def has_permission(self, request: HttpRequest) -> bool:
        # Every admin view passes here, and PostgreSQL cannot be asked about a NUL.
        if "%00" in request.get_full_path():
            raise BadRequest("The address holds a NUL character.")
        return super().has_permission(request)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        from bookstore.staff.menu import tasks_for

        return super().each_context(request) | {"tasks": tasks_for(request)}

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        from bookstore.staff.views.home import home_context

        return super().index(request, home_context(request))

    def autocomplete_view(self, request: HttpRequest) -> Any:
        from bookstore.staff.views.autocomplete import Autocomplete

        return Autocomplete.as_view(admin_site=self)(request)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Hands over to the shop's own sign-in, which limits guesses. It takes no password."""
        return secure_admin_login(_home)(request)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")


def _home(request: HttpRequest) -> HttpResponseRedirect:
    return redirect("admin:index")
