"""The filters of browse, search and every shelf. Pages and the API take each by its name here."""
# ruff: noqa: RUF009  # `_filter` returns a dataclass field.

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Any

import numpy as np
from django import forms
from numpy.typing import NDArray

from bookstore.catalog.audiences import ADULT_AGE, TEEN_AGE
from bookstore.catalog.index.listing import Listing, language_key

Mask = NDArray[np.bool_]
Test = Callable[[Listing, Any], Mask]

LENGTHS = {
    "short": ("Under 250 pages", 0, 249),
    "medium": ("250 to 499 pages", 250, 499),
    "long": ("500 pages or more", 500, np.inf),
}
_YEARS: dict[str, Any] = {"min_value": -9999, "max_value": 9999}
_PAGES: dict[str, Any] = {"min_value": 0, "max_value": 100_000}


class GenresField(forms.Field):
    """Any number of genres. Each interface turns their names into ids."""

    widget = forms.SelectMultiple


def _filter(test: Test, given_as: forms.Field, *, needs: str = "") -> Any:
    """`needs` names a fact that some books lack, and so fail the test for want of."""
    given_as.required = False
    return field(default=None, metadata={"test": test, "input": given_as, "needs": needs})


def _at_least(fact: str) -> Test:
    return lambda listing, least: listing.facts[fact] >= float(least)


def _at_most(fact: str) -> Test:
    return lambda listing, most: listing.facts[fact] <= float(most)


def _of_length(listing: Listing, length: str) -> Mask:
    _, least, most = LENGTHS[length]
    return (listing.facts["pages"] >= least) & (listing.facts["pages"] <= most)


def _for_age(listing: Listing, age: int) -> Mask:
    if age < TEEN_AGE:
        return listing.for_children
    return ~listing.facts["erotica"] | (age >= ADULT_AGE)


@dataclass(frozen=True)
class Filters:
    """One entry a filter: which books pass it, and what people may give. None is no filter.

    Ranges include both ends, and leave out books whose year, length or price is unknown.
    """

    genre: tuple[int, ...] | None = _filter(
        lambda listing, ids: np.logical_or.reduce([listing.in_genre(pk) for pk in ids]),
        GenresField(help_text="Only books in any of these genres."),
    )
    genre_all: tuple[int, ...] | None = _filter(
        lambda listing, ids: np.logical_and.reduce([listing.in_genre(pk) for pk in ids]),
        GenresField(label="All of these genres", help_text="Only books in all of these genres."),
    )
    language: str | None = _filter(
        lambda listing, code: listing.facts["language"] == language_key(code),
        forms.CharField(max_length=35, help_text="A code such as en."),
        needs="language",
    )
    year_from: int | None = _filter(_at_least("year"), forms.IntegerField(**_YEARS), needs="year")
    year_to: int | None = _filter(_at_most("year"), forms.IntegerField(**_YEARS), needs="year")
    length: str | None = _filter(
        _of_length,
        forms.ChoiceField(choices={name: label for name, (label, *_) in LENGTHS.items()}),
        needs="pages",
    )
    pages_from: int | None = _filter(
        _at_least("pages"), forms.IntegerField(**_PAGES), needs="pages"
    )
    pages_to: int | None = _filter(_at_most("pages"), forms.IntegerField(**_PAGES), needs="pages")
    max_price: Decimal | None = _filter(
        _at_most("price"),
        forms.DecimalField(
            min_value=0,
            max_digits=12,
            decimal_places=2,
            help_text="The most that the cheapest edition in stock may cost.",
        ),
        needs="price",
    )
    in_stock: bool | None = _filter(
        lambda listing, _: listing.facts["in_stock"],
        forms.BooleanField(help_text="Only books in stock."),
    )
    age: int | None = _filter(
        _for_age,
        forms.IntegerField(
            min_value=0,
            max_value=120,
            help_text="Under 13, only books known to be for children. Under 18, no erotica.",
        ),
    )
    include_hidden: bool = False  # For staff's own searches; no interface takes it.
    include_unknown: bool = False  # Lets through the books that lack one of `facts_needed`.

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Filters":
        """From checked input, which may hold other names. A blank value is no filter; 0 is one."""
        chosen: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name in INPUTS
            if (value := given.get(name)) not in (None, "", []) and value is not False
        }
        return cls(**chosen)

    def facts_needed(self) -> list[str]:
        needs = (e["needs"] for name, e in _ENTRIES.items() if getattr(self, name) is not None)
        return list(dict.fromkeys(filter(None, needs)))


UNFILTERED = Filters()
_ENTRIES = {entry.name: entry.metadata for entry in fields(Filters) if entry.metadata}
INPUTS: dict[str, forms.Field] = {name: entry["input"] for name, entry in _ENTRIES.items()}


def passing(listing: Listing, filters: Filters) -> Mask:
    """For each row of the listing, whether the filters let it through."""
    passes = np.ones(len(listing), bool) if filters.include_hidden else ~listing.facts["hidden"]
    for name, entry in _ENTRIES.items():
        if (value := getattr(filters, name)) is not None and value is not False:
            fits = entry["test"](listing, value)
            if filters.include_unknown and entry["needs"]:
                fits = fits | _lacks(listing.facts[entry["needs"]])
            passes &= fits
    return passes


def _lacks(fact: NDArray[Any]) -> Mask:
    return np.isnan(fact) if fact.dtype.kind == "f" else fact == b""
