"""Inline rows that link one thing to others, perhaps in an order."""

from typing import Any

from django import forms
from django.contrib import admin


class LinkFormSet(forms.BaseInlineFormSet):
    model: Any

    def save(self, commit: bool = True) -> list[Any]:
        # Rows that swap their values would collide if updated in turn, so they are made anew.
        changed = [form.instance.pk for form in self.initial_forms if form.has_changed()]
        self.model.objects.filter(pk__in=changed).delete()
        return super().save(commit)


class OrderedFormSet(LinkFormSet):
    """Numbers its rows from the Order boxes. A row whose box is empty goes last."""

    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        place = index + 1 if index is not None and index < self.initial_form_count() else None
        form.fields["ORDER"] = forms.IntegerField(label="Order", initial=place, required=False)

    def save(self, commit: bool = True) -> list[Any]:
        saved = super().save(commit)
        self.can_order = True
        for position, form in enumerate(self.ordered_forms):
            self.model.objects.filter(pk=form.instance.pk).update(position=position)
        return saved


class OrderedRowForm(forms.ModelForm):
    ORDER = forms.IntegerField(label="Order", required=False)


class OrderedInline(admin.TabularInline):
    form = OrderedRowForm
    formset = OrderedFormSet
    extra = 1
