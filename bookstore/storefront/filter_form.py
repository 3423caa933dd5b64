"""The filters beside search results and on the browse page."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import get_language_info

from bookstore.catalog.browse import Filters, known_facts, languages
from bookstore.storefront.genres import StockedGenre, stocked_genres

LENGTHS = {
    "short": ("Under 250 pages", None, 249),
    "medium": ("250 to 499 pages", 250, 499),
    "long": ("500 pages or more", 500, None),
}
FURTHEST_YEAR = 9999


@dataclass(frozen=True)
class Menu:
    name: str
    label: str
    options: dict[str, str]
    chosen: str


@lru_cache(maxsize=256)
def _language_name(code: str) -> str:
    """Django knows Chinese only by its scripts."""
    try:
        return get_language_info({"zh": "zh-hans"}.get(code, code))["name"]
    except KeyError:
        return code


class FilterForm(forms.Form):
    """A filter that makes no sense is reported and left out, and the others still apply."""

    genre = forms.CharField(required=False)
    length = forms.ChoiceField(required=False, choices=[(name, name) for name in LENGTHS])
    language = forms.CharField(required=False, max_length=35)
    year_from = forms.IntegerField(
        required=False, min_value=-FURTHEST_YEAR, max_value=FURTHEST_YEAR
    )
    year_to = forms.IntegerField(required=False, min_value=-FURTHEST_YEAR, max_value=FURTHEST_YEAR)
    in_stock = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.full_clean()

    def clean_genre(self) -> StockedGenre | None:
        slug = self.cleaned_data["genre"]
        if slug and slug not in stocked_genres():
            raise forms.ValidationError("This shop has no such genre.")
        return stocked_genres().get(slug)

    def filters(self) -> Filters:
        chosen: dict[str, Any] = self.cleaned_data
        _, pages_from, pages_to = LENGTHS.get(chosen.get("length", ""), ("", None, None))
        return Filters(
            genre_id=chosen["genre"].id if chosen.get("genre") else None,
            year_from=chosen.get("year_from"),
            year_to=chosen.get("year_to"),
            pages_from=pages_from,
            pages_to=pages_to,
            language=chosen.get("language", ""),
            in_stock=chosen["in_stock"],
        )

    def offers_years(self) -> bool:
        return "year" in known_facts()

    def menus(self) -> list[Menu]:
        """Only those with something to choose between. Django's widgets are slow to draw them."""
        names = {code: _language_name(code) for code in languages()}
        lengths = {name: label for name, (label, *_) in LENGTHS.items()}
        options = {
            "genre": {slug: genre.name for slug, genre in sorted(stocked_genres().items())},
            "length": lengths if "pages" in known_facts() else {},
            "language": dict(sorted(names.items(), key=lambda pair: pair[1])),
        }
        return [
            Menu(name, name.title(), choices, self.data.get(name, ""))
            for name, choices in options.items()
            if len(choices) > 1
        ]
