"""Shelves that are the same for everyone in a group: popular, trending and new."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

import numpy as np

from ..catalogue import YEAR, Catalogue
from ..inputs import History
from ..interactions import NEUTRAL_STARS
from ..model import Model
from ..picks import LIKED_FROM_STARS, Reason, ReasonKind
from ..rules import Ranking, best_first
from ..tables import Array, locate

Group = Literal["age", "region"]
AGE_BANDS = (13, 18, 25, 35, 50, 65)


def age_group(birth_year: float | None, this_year: int) -> str:
    if birth_year is None or math.isnan(birth_year):
        return ""
    return f"age {bisect_right(AGE_BANDS, this_year - birth_year)}"


def region_group(region: str) -> str:
    return f"region {region}" if region else ""


def popular_reason(model: Model, row: int, genre_id: int | None = None) -> Reason:
    stars, enough = model.average_stars[row], model.rating_counts[row] >= model.smallest_group
    if model.ranks_by_stars and enough and stars >= max(model.mean_stars, LIKED_FROM_STARS):
        return Reason(ReasonKind.TOP_RATED, genre_id=genre_id, stars=round(float(stars), 2))
    disliked = model.rating_counts[row] and stars < NEUTRAL_STARS
    is_popular = model.log_popularity[row] and not disliked
    return Reason(ReasonKind.POPULAR if is_popular else ReasonKind.CATALOGUE, genre_id=genre_id)


def popular(model: Model, among: Array, genre_id: int | None = None) -> Ranking:
    return Ranking(
        best_first(model.popularity, among),
        lambda rows: [popular_reason(model, row, genre_id) for row in rows.tolist()],
    )


def genre_tiers(catalogue: Catalogue, among: Array, genre_id: int | None) -> list[Array]:
    """Masks of the books that list a genre first or second, and then of all that list it.

    A best seller's third or fourth genre would otherwise put it on top of a shelf where nobody
    looks for it, as Tolkien in Science Fiction.
    """
    if genre_id is None:
        return [among]
    genre = int(locate(catalogue.genre_ids, genre_id))
    rows = catalogue.books_by_genre[genre] if genre >= 0 else np.empty(0, np.intp)
    # A book with no second genre has this as its first, so what follows its list is harmless.
    seconds = catalogue.genres.items.take(catalogue.genres.starts[rows] + 1, mode="clip")
    leading = rows[(catalogue.main_genres[rows] == genre) | (seconds == genre)]
    return [among & catalogue.mask(tier) for tier in (leading, rows)]


def popular_in_group(
    model: Model, history: History, group: Group | None, among: Array, genre_id: int | None
) -> Iterator[Ranking]:
    """Nothing if the reader has no such group, or if it is too small to hide a person."""
    if group is None:
        return
    if group == "age":
        this_year = datetime.fromtimestamp(model.taken_at, UTC).year
        name, kind = age_group(history.birth_year, this_year), ReasonKind.POPULAR_WITH_AGE
    else:
        name, kind = region_group(history.region), ReasonKind.POPULAR_IN_REGION
    found = locate(model.group_names, [name])
    if found[0] >= 0:
        table = model.popular_by_group
        places = table.entries(found)[1]
        places = places[among[table.items[places]]]
        batch = table.items[places], table.weights[places]
        yield Ranking.for_one_reason([batch], Reason(kind, genre_id=genre_id))


def trending(model: Model, among: Array) -> Ranking:
    batches = best_first(model.trending, among & (model.trending > 0))
    kind = ReasonKind.TRENDING if model.trending_is_current else ReasonKind.POPULAR
    return Ranking.for_one_reason(batches, Reason(kind))


def new(catalogue: Catalogue, among: Array, log_popularity: Array) -> Ranking:
    """The latest to arrive, or to be published where no arrival is known. Scores are years."""
    years = catalogue.arrival_years
    # A model is rebuilt rarely in a quiet shop, so the clock says what is not out yet.
    arrived = years <= 1970 + (datetime.now(UTC).timestamp() + 86_400) / YEAR
    scores = years + 1e-6 * log_popularity  # It only breaks ties.
    return Ranking.for_one_reason(best_first(scores, among & arrived), Reason(ReasonKind.NEW))
