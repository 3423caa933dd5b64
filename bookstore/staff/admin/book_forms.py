"""A book and its editions, cleaned as an import would clean them."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.urls import reverse
from django.utils.html import format_html

from bookstore.catalog.audiences import AudienceSource
from bookstore.catalog.descriptions import safe_html
from bookstore.catalog.isbn import to_isbn13
from bookstore.catalog.languages import language_code
from bookstore.catalog.lookup import books_by_identifier
from bookstore.catalog.models import Book, Edition
from bookstore.core.errors import Refusal
from bookstore.core.tables.lists import split_phrases
from bookstore.staff import covers
from bookstore.staff.fields import CoverInput, WordsField
from bookstore.staff.upload_limit import count_upload


class BookForm(forms.ModelForm):
    description = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 7, "class": "vLargeTextField"}),
        help_text="Plain text or HTML. Paragraphs, lists and emphasis are kept, and nothing else.",
    )
    other_titles = WordsField(
        required=False,
        split=split_phrases,
        widget=forms.TextInput({"class": "vLargeTextField"}),
        help_text="Such as its original title, with semicolons between them. Search finds them.",
    )
    keywords = WordsField(
        required=False,
        widget=forms.Textarea({"rows": 2, "class": "vLargeTextField"}),
        help_text="Subjects and themes, with semicolons between them. They help to match books.",
    )
    cover = forms.FileField(
        label="Upload a cover",
        required=False,
        widget=CoverInput({"accept": "image/*"}),
        help_text=f"JPEG, PNG, WebP or GIF, up to {covers.MAX_MEGABYTES} MB.",
    )
    cover_url = forms.URLField(
        label="Or its address",
        required=False,
        max_length=500,
        assume_scheme="https",
        widget=forms.URLInput({"class": "vURLField"}),
    )
    public_id = forms.CharField(
        label="Book id",
        required=False,
        max_length=100,
        help_text="Your own id for it, or leave it empty. An id that it has had still finds it.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & {"audience", "erotica"}:
            field, source = self.fields[name], getattr(self.instance, f"{name}_source")
            now = f"Now {AudienceSource(source).label}. " if source else ""
            field.help_text = f"{field.help_text} {now}No file replaces your choice.".strip()

    def clean_audience(self) -> str:
        if "audience" not in self.changed_data:  # Only a change makes it staff's choice.
            return self.instance.audience
        audience = self.cleaned_data["audience"]
        self.instance.audience_source = AudienceSource.STAFF if audience else ""
        return audience

    def clean_erotica(self) -> bool:
        if "erotica" not in self.changed_data:
            return self.instance.erotica
        self.instance.erotica_source = AudienceSource.STAFF
        return self.cleaned_data["erotica"]

    def clean_language(self) -> str:
        return language_code(self.cleaned_data["language"])

    def clean_description(self) -> str:
        return safe_html(self.cleaned_data["description"])

    def clean_keywords(self) -> list[str]:
        changed = "keywords" in self.changed_data
        return self.cleaned_data["keywords"] if changed else self.instance.keywords

    def clean_cover(self) -> Any:
        upload = self.cleaned_data["cover"]
        if not isinstance(upload, UploadedFile):
            return upload
        count_upload()
        try:
            cover = covers.encode_cover(upload, size=upload.size or 0)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        self.fields["cover"].widget.kept = cover
        return cover

    def clean_public_id(self) -> str:
        public_id = self.cleaned_data["public_id"] or self.instance.public_id
        owner = books_by_identifier([public_id]).get(public_id, self.instance.pk)
        if owner != self.instance.pk:
            raise forms.ValidationError(
                f"This id belongs to “{Book.objects.get(pk=owner)}”, or once did. "
                "If they are the same book, merge them."
            )
        return public_id


class EditionForm(forms.ModelForm):
    isbn = forms.CharField(label="ISBN", required=False, max_length=40)
    product_url = Edition._meta.get_field("product_url").formfield(
        assume_scheme="https", widget=forms.URLInput({"class": "vURLField"})
    )

    def clean_isbn(self) -> str | None:
        try:
            isbn = to_isbn13(self.cleaned_data["isbn"]) if self.cleaned_data["isbn"] else None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return self._unless_taken("isbn", isbn)

    def clean_sku(self) -> str | None:
        return self._unless_taken("sku", self.cleaned_data["sku"])

    def _unless_taken(self, name: str, code: str | None) -> str | None:
        if not code or code == getattr(self.instance, name):
            return code
        if book := Book.objects.filter(**{f"editions__{name}": code}).first():
            link = reverse("admin:catalog_book_change", args=[book.pk])
            message = 'This {} belongs to <a href="{}">“{}”</a>{}.'
            hidden = ", which is hidden" if book.hidden else ""
            raise forms.ValidationError(format_html(message, name.upper(), link, book, hidden))
        return code
