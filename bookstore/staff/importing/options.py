"""The importers' options, as questions."""

from typing import Any

from django import forms

from bookstore.staff.fields import WordsField

_AUTOMATIC = ("", "Work it out")
_ENCODINGS = [
    _AUTOMATIC,
    ("utf-8", "Unicode (UTF-8)"),
    ("cp1252", "Windows, Western European"),
    ("cp1250", "Windows, Central European"),
    ("cp1251", "Windows, Cyrillic"),
    ("cp1253", "Windows, Greek"),
    ("cp1254", "Windows, Turkish"),
    ("cp1255", "Windows, Hebrew"),
    ("cp1256", "Windows, Arabic"),
    ("cp874", "Windows, Thai"),
    ("cp1257", "Windows, Baltic"),
    ("mac_roman", "Mac, Western European"),
    ("cp850", "DOS, Western European"),
    ("cp932", "Japanese (Shift JIS)"),
    ("gb18030", "Chinese (GB)"),
    ("cp950", "Chinese (Big5)"),
    ("cp949", "Korean"),
]


class OptionsForm(forms.Form):
    date_order = forms.ChoiceField(
        label="01/02/2024 means",
        choices=[
            _AUTOMATIC,
            ("dmy", "1 February: day first"),
            ("mdy", "January 2: month first"),
            ("ymd", "neither: years come first, as in 24-03-05"),
        ],
        required=False,
    )
    decimal = forms.ChoiceField(
        label="The decimal mark is",
        choices=[_AUTOMATIC, (".", "a point: 1,234.50"), (",", "a comma: 1.234,50")],
        required=False,
    )
    sheet = forms.ChoiceField(required=False)
    encoding = forms.ChoiceField(
        choices=_ENCODINGS, required=False, help_text="Change this only if accents look wrong."
    )

    partial = forms.BooleanField(
        label="Import the good rows even if most are refused", required=False
    )

    def __init__(self, data: Any, *, chosen: dict[str, Any], inspection: dict[str, Any]) -> None:
        super().__init__(data, initial=chosen | {"sheet": inspection.get("sheet", "")})
        if sheets := inspection.get("sheets"):
            choices = [(sheet, sheet) for sheet in sheets]
            self.fields["sheet"] = forms.ChoiceField(choices=choices)
            del self.fields["encoding"]
        else:
            del self.fields["sheet"]
        if inspection.get("has_no_columns"):
            del self.fields["date_order"], self.fields["decimal"], self.fields["encoding"]

    @property
    def changes_the_columns(self) -> bool:
        return bool({"sheet", "encoding"} & set(self.changed_data))


class BookOptionsForm(OptionsForm):
    field_order = ["whole_stock", "only_known"]
    whole_stock = forms.BooleanField(
        label="This is my whole stock",
        required=False,
        help_text="Editions that are not in this file become out of stock. Nothing is deleted.",
    )
    only_known = forms.BooleanField(
        label="Only fill in the books that I have",
        required=False,
        help_text="For a publisher's feed. It adds subjects, and blurbs, series and covers where "
        "there are none. No book is added, and your prices and stock stay as they are.",
    )


class ActivityOptionsForm(OptionsForm):
    field_order = ["loans", "scale", "undated", "catch_all"]
    loans = forms.BooleanField(
        label="These are loans",
        required=False,
        help_text="Unticked, rows without a rating are sales.",
    )
    scale = forms.FloatField(
        label="Ratings are out of",
        required=False,
        min_value=1,
        max_value=1000,
        widget=forms.NumberInput({"placeholder": "5"}),
    )
    undated = forms.ChoiceField(
        label="Lines like another file’s, with no date or receipt, are",
        choices=[("", "Ask me"), ("new", "new sales"), ("recorded", "already recorded")],
        required=False,
    )
    catch_all = WordsField(
        label="Accounts that many customers share",
        required=False,
        help_text="With commas between them. CASH and its like are noticed without being listed.",
    )


OPTIONS_FORMS = {"books": BookOptionsForm, "ratings": ActivityOptionsForm, "readers": OptionsForm}
