"""Choosing a file, and saying what its columns hold."""

from typing import Any

from django import forms

from bookstore.core.importing.formats import TableFormat
from bookstore.core.tables import limits
from bookstore.staff.importing.jobs import IMPORTERS, Column
from bookstore.staff.importing.options import OPTIONS_FORMS
from bookstore.staff.models import Upload
from bookstore.staff.upload_limit import count_upload


class UploadForm(forms.Form):
    file = forms.FileField(label="Your file", max_length=255)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        megabytes = limits.MAX_FILE_BYTES // limits.MEGABYTE
        self.too_big = f"The file is over {megabytes} MB. Split it into smaller ones."
        self.fields["file"].help_text = f"CSV, XLSX or a format named here, up to {megabytes} MB."
        self.fields["file"].widget.attrs |= {
            "data-most-bytes": limits.MAX_FILE_BYTES,
            "data-too-big": self.too_big,
        }

    class Media:
        js = ["staff/file_size.js"]

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > limits.MAX_FILE_BYTES:
            raise forms.ValidationError(self.too_big)
        count_upload()
        return self.cleaned_data["file"]


class ColumnsForm(forms.Form):
    """A choice of field for each column, starting from what the importer understood."""

    def __init__(self, data: Any, *, upload: Upload) -> None:
        super().__init__(data)
        found = upload.inspection.result if upload.inspection else {}
        importer = IMPORTERS[upload.kind]
        layouts = {each.name: each for each in importer.formats if isinstance(each, TableFormat)}
        self.format = found.get("format", "")
        self.is_understood = bool(found)
        self._fields = layouts.get(self.format, importer).fields
        self._needs = () if self.format else importer.needs
        self._rivals = found.get("rivals")
        self.labels = {field.name: field.label for field in self._fields}
        self.columns = [Column(*column) for column in found.get("columns", [])]
        self.options = OPTIONS_FORMS[upload.kind](data, chosen=upload.options, inspection=found)
        corrections = upload.options.get("mapping", {})
        for number, column in enumerate(self.columns):
            self.fields[f"column-{number}"] = forms.ChoiceField(
                label=column.heading,
                choices=[("", "Not used"), *self.labels.items()],
                initial=corrections.get(column.heading, column.field),
                required=False,
            )

    def rows(self) -> list[tuple[Column, forms.BoundField]]:
        return list(zip(self.columns, self, strict=True))

    def clean(self) -> None:
        chosen = list(self.cleaned_data.values())
        for field in self._fields:
            if chosen.count(field.name) > 1 and not field.repeats:
                self.add_error(None, f"More than one column is set to “{field.label}”. Keep one.")
        if self._rivals and self._rivals[0] not in chosen:
            first, second = (self.columns[index].heading for index in self._rivals[1])
            self.add_error(
                None,
                f"“{first}” and “{second}” could each be the “{self.labels[self._rivals[0]]}”. "
                "Choose the one that your other files use.",
            )
        for group in self._needs:
            if not set(group) & set(chosen):
                labels = " or ".join(f"“{self.labels[name]}”" for name in group)
                self.add_error(None, f"One of the columns must be set to {labels}.")

    def mapping(self) -> dict[str, str]:
        """Unused columns are named too, or the importer might fall back on one of them."""
        return {
            column.heading: chosen
            for column, field in self.rows()
            if not (chosen := self.cleaned_data[field.name]) or chosen != column.field
        }
