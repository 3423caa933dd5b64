"""The filters in the address of a list of books or a shelf."""

from dataclasses import dataclass, replace

from django import forms
from django.http import QueryDict

from bookstore.catalog.browse import known_facts, languages
from bookstore.catalog.filters import INPUTS, LENGTHS, Filters, GenresField
from bookstore.catalog.languages import language_name
from bookstore.storefront.genres import stocked_genres


@dataclass(frozen=True)
class Menu:
    name: str
    label: str
    options: dict[str, str]
    chosen: str


class FilterForm(forms.Form):
    """A filter that makes no sense is reported and left out, and the others still apply."""

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields = dict(INPUTS)
        self.full_clean()

    def clean(self) -> None:
        genres = stocked_genres()
        for name, field in self.fields.items():
            if isinstance(field, GenresField):
                slugs = dict.fromkeys(filter(None, self.cleaned_data[name]))
                if slugs.keys() <= genres.keys():
                    self.cleaned_data[name] = [genres[slug].id for slug in slugs]
                else:
                    self.add_error(name, "This shop has no such genre.")

    def filters(self) -> Filters:
        return replace(Filters.of(self.cleaned_data), include_unknown="unknown" in self.data)

    def offers_prices(self) -> bool:
        return "price" in known_facts()

    def offers_years(self) -> bool:
        return "year" in known_facts()

    def menus(self) -> list[Menu]:
        """Only those with something to choose between. Django's widgets are slow to draw them."""
        names = {code: language_name(code) for code in languages()}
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
