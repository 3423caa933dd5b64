"""Where staff list their site, choose a shelf, see it and copy its snippet."""

import secrets
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from bookstore.api.access.origins import listed_origins, origin_of
from bookstore.api.access.signatures import signing_secret
from bookstore.api.catalogue.references import unknown_book
from bookstore.api.models import WidgetSettings
from bookstore.api.widget.snippets import sample_books, script_tag, shelf_tag
from bookstore.catalog.lookup import find_books_named
from recommendations.shelves.merchandising import running_staff_shelves

# The secret opens any reader's shelves, as a key does.
SEE_SECRET = "api.add_apikey"
SHELVES = {
    "book": "Books like one book",
    "basket": "Picks for a basket",
    "popular": "Popular",
    "trending": "Trending now",
    "new": "New arrivals",
    "discover": "The discover box",
}


class SitesForm(forms.ModelForm):
    class Meta:
        model = WidgetSettings
        fields = ["sites"]
        widgets = {"sites": forms.Textarea({"rows": 3})}

    def clean_sites(self) -> str:
        origins = []
        for address in self.cleaned_data["sites"].replace(",", " ").split():
            try:
                origins.append(origin_of(address))
            except ValueError:
                message = f"“{address[:100]}” is no address like https://shop.example."
                raise forms.ValidationError(message) from None
        return "\n".join(dict.fromkeys(origins))


class ShelfForm(forms.Form):
    shelf = forms.ChoiceField(
        choices=lambda: [
            *SHELVES.items(),
            *((f"staff-{pk}", shelf.title) for pk, shelf in running_staff_shelves().items()),
        ]
    )
    books = forms.CharField(
        label="Book",
        required=False,
        max_length=500,
        help_text="An ISBN, SKU or id. For a basket, several with commas.",
    )
    heading = forms.CharField(required=False, max_length=100, help_text="Blank for its own.")
    limit = forms.IntegerField(label="Books on it", min_value=1, max_value=100, required=False)

    def clean(self) -> None:
        shelf, books = self.cleaned_data.get("shelf"), self.cleaned_data.get("books", "")
        names = [name.strip() for name in books.split(",")] if shelf == "basket" else [books]
        if shelf in ("book", "basket") and not find_books_named(names):
            self.add_error("books", unknown_book(names[0]) if books else "Name a book to try.")

    def attributes(self) -> dict[str, object]:
        shelf, given = self.cleaned_data["shelf"], self.cleaned_data
        subject = {shelf: given["books"]} if shelf in ("book", "basket") else {"shelf": shelf}
        return subject | {name: given[name] for name in ("heading", "limit") if given[name]}


class WidgetAdmin(admin.ModelAdmin):
    """One screen in place of the list."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        sites = SitesForm(request.POST or None, instance=WidgetSettings.load())
        if "new_secret" in request.POST:
            return self._replace_secret(request)
        if sites.is_valid():
            self.log_change(request, sites.save(), "Changed the sites.")
            self.message_user(request, "Your site’s addresses are saved.")
            return redirect(request.get_full_path())
        choice = ShelfForm(request.GET if "shelf" in request.GET else _first_choice())
        context = {
            "title": "Shelves on your site",
            "sites": sites,
            "origins": listed_origins(),
            "choice": choice,
            "secret": request.user.has_perm(SEE_SECRET) and signing_secret(),
        }
        if choice.is_valid():
            context["snippet"] = f"{script_tag(request)}\n{shelf_tag(**choice.attributes())}"
            context["preview"] = shelf_tag(**choice.attributes(), preview="")
        context |= self.admin_site.each_context(request)
        return TemplateResponse(request, "api/widget/screen.html", context)

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.changelist_view(request)

    def _replace_secret(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perm(SEE_SECRET):
            raise PermissionDenied
        settings = WidgetSettings.load()
        settings.secret_salt = secrets.token_hex(16)
        settings.save()
        self.log_change(request, settings, "Replaced the signing secret.")
        self.message_user(request, "There is a new secret. Signatures made with the old one fail.")
        return redirect(request.get_full_path())

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _first_choice() -> dict[str, str]:
    books = sample_books(1)
    return {"shelf": "book", "books": books[0].public_id} if books else {"shelf": "popular"}
