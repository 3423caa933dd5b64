"""Saving a form changes only what its user changed, whatever has happened since it was opened.

The form carries the values that it was opened with. Against those, what is sent and what is stored
are merged, field by field and row by row. Where that takes a decision, the form is shown again.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core import signing
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.text import Truncator, normalize_newlines

from bookstore.core.bulk import lock_rows

OPENED = "_opened"  # The hidden input, in admin/change_form.html.
_MAIN_ROW = ""

Values = dict[str, list[str]]  # By field, as a browser would send them.
Rows = dict[str, Values]  # The main form, and each stored inline row as "prefix:key".


class StaleFormGuard(admin.ModelAdmin):
    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if object_id is None or OPENED not in request.POST:
            return super().changeform_view(request, object_id, *args, **kwargs)
        with transaction.atomic():
            if obj := self.get_object(request, unquote(object_id)):
                lock_rows(self.model._default_manager.filter(pk=obj.pk))
            if obj := self.get_object(request, unquote(object_id)):  # As it is under the lock.
                self._bring_up_to_date(request, obj)
            return super().changeform_view(request, object_id, *args, **kwargs)

    def _bring_up_to_date(self, request: HttpRequest, obj: Any) -> None:
        try:
            opened = signing.loads(request.POST[OPENED], salt=OPENED)
        except signing.BadSignature:
            raise BadRequest("This form is damaged. Open it again.") from None
        form = self.get_form(request, obj, change=True)(instance=obj)
        formsets = [
            formset(instance=obj, queryset=inline.get_queryset(request))
            for formset, inline in self.get_formsets_with_inlines(request, obj)
        ]
        if (stored := _rows(form, formsets)) == opened:
            return
        merge = _Merge(request.POST, opened)
        merge.fields(form, _MAIN_ROW, sent_as="")
        for formset in formsets:
            merge.rows(formset)
        merge.data[OPENED] = _sealed(stored)
        request.POST = merge.data  # type: ignore[assignment]
        request.META["grundy.conflicts"] = merge.conflicts

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)
        if not (conflicts := list(request.META.get("grundy.conflicts", ()))):
            return form
        advice = (
            f"This {self.opts.verbose_name} has changed since you opened it, so nothing was saved. "
            "Your own changes are still below: check them, and save again."
        )

        class ChangedMeanwhile(form):
            def clean(self) -> Any:
                self.add_error(None, [advice, *conflicts])
                return super().clean()

        return ChangedMeanwhile

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        form = context["adminform"].form
        if form.is_bound:
            context["opened"] = request.POST.get(OPENED)
        elif context["original"]:
            formsets = [inline.formset for inline in context["inline_admin_formsets"]]
            context["opened"] = _sealed(_rows(form, formsets))
        return super().render_change_form(request, context, *args, **kwargs)


class _Merge:
    """`data` becomes what would be sent if the form were opened now and given the same edits."""

    def __init__(self, sent: QueryDict, opened: Rows) -> None:
        self.sent, self.opened = sent, opened
        self.data = sent.copy()
        self.conflicts: list[str] = []

    def fields(self, form: Any, row: str, *, sent_as: str | None) -> None:
        """`form` holds what is stored. `sent_as` begins its names in `sent`, if it is there."""
        before = self.opened.get(row, {})
        for field in _compared(form):
            stored = _as_text(field, field.value())
            mine = self._sent(field, sent_as)
            if mine is None or mine == before.get(field.name):
                self.data.setlist(field.html_name, stored)
            elif stored not in (mine, before.get(field.name)):
                place = f" of “{form.instance}”" if row else ""
                self.conflicts.append(f"{field.label}{place} is now {_in_words(field, stored)}.")

    def _sent(self, field: forms.BoundField, sent_as: str | None) -> list[str] | None:
        widget, name = field.field.widget, f"{sent_as}{field.name}"
        if sent_as is None or widget.value_omitted_from_data(self.sent, {}, name):
            return None
        return _as_text(field, widget.value_from_datadict(self.sent, {}, name))

    def rows(self, formset: Any) -> None:
        """Numbers the rows afresh: those that are stored now, then those that the user added."""
        prefix = formset.prefix
        sent_rows: dict[int, dict[str, list[str]]] = {}
        for name, values in self.sent.lists():
            if found := re.fullmatch(rf"{re.escape(prefix)}-(\d{{1,5}})-(.+)", name):
                sent_rows.setdefault(int(found[1]), {})[found[2]] = values
                del self.data[name]
        keys = {n: self.sent.get(f"{prefix}-{n}-id") for n in sorted(sent_rows)}
        numbers = {f"{prefix}:{key}": n for n, key in keys.items() if key}
        added = [n for n, key in keys.items() if not key]

        def place(sent_number: int, number: int) -> str:
            for name, values in sent_rows[sent_number].items():
                self.data.setlist(f"{prefix}-{number}-{name}", values)
            return f"{prefix}-{sent_number}-"

        for number, form in enumerate(formset.initial_forms):
            row = _row_name(formset, form)
            self.fields(
                form, row, sent_as=place(numbers.pop(row), number) if row in numbers else None
            )
        stored = formset.initial_form_count()
        for number, sent_number in enumerate(added, stored):
            place(sent_number, number)
        self.data[f"{prefix}-INITIAL_FORMS"] = str(stored)
        self.data[f"{prefix}-TOTAL_FORMS"] = str(stored + len(added))
        if numbers:
            name = formset.model._meta.verbose_name_plural
            self.conflicts.append(f"Someone has deleted {len(numbers)} of its {name}.")


def _rows(form: Any, formsets: Iterable[Any]) -> Rows:
    named = {_row_name(each, row): row for each in formsets for row in each.initial_forms}
    return {
        name: {field.name: _as_text(field, field.value()) for field in _compared(row)}
        for name, row in ({_MAIN_ROW: form} | named).items()
    }


def _row_name(formset: Any, form: Any) -> str:
    return f"{formset.prefix}:{form.instance.pk}"


def _sealed(rows: Rows) -> str:
    return signing.dumps(rows, salt=OPENED, compress=True)


def _compared(form: forms.BaseForm) -> Iterator[forms.BoundField]:
    """A file is sent only if it was chosen, so it is never stale."""
    return (field for field in form if not isinstance(field.field, forms.FileField))


def _as_text(field: forms.BoundField, value: Any) -> list[str]:
    widget: Any = getattr(field.field.widget, "widget", field.field.widget)  # The admin wraps some.
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    text = widget.format_value(value)
    if isinstance(text, list):
        return sorted(text)
    return [normalize_newlines(text or "").strip()]


def _in_words(field: forms.BoundField, values: list[str]) -> str:
    shown: Iterable[object] = filter(None, values)
    if isinstance(field.field, forms.ModelChoiceField) and field.field.queryset is not None:
        shown = field.field.queryset.filter(pk__in=list(shown))
    words = ", ".join(map(str, shown))
    return f"“{Truncator(words).chars(200)}”" if words else "empty"
