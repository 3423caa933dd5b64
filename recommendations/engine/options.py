"""The settings of a build. A model carries those that serving needs."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Options:
    similarity: Literal["cosine", "euclidean"] = "cosine"
    """How the classic item-based and user-based methods compare two sets of ratings."""

    book_neighbours: int = 100
    reader_neighbours: int = 50
    content_neighbours: int = 40

    shrinkage: float = 10.0
    """Discounts a similarity that rests on fewer shared ratings than about this. 0 is off."""

    centring: bool = True
    """Measure stars from a neutral point, so that a low rating counts against a book."""

    weigh_terms: bool = True
    """Let rare genres, keywords and words count for more than common ones (TF-IDF)."""

    prior_ratings: float | None = None
    """The `m` of the weighted average rating: the weight of the catalogue's mean. By default it
    grows with the shop: the ratings of a book in its most-rated twentieth, and at least 10."""

    trending_half_life_days: float = 7.0

    smallest_group: int = 5
    """The fewest readers that a figure about a group may rest on, so that it hides each one."""

    learn_ranking: bool = True
    """Fit the hybrid's weights to the shop's own data, once there is enough of it."""

    def __post_init__(self) -> None:
        if self.similarity not in ("cosine", "euclidean"):
            raise ValueError(f"similarity must be cosine or euclidean, not {self.similarity!r}.")
        for name in ("book_neighbours", "reader_neighbours", "content_neighbours"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1.")
