"""What the engine gives back. Every id is a database key."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

LIKED_FROM_STARS = 3.5  # A lower figure is never given as a reason to read.


class ReasonKind(StrEnum):
    """Why a book was picked. Each comment names the fields that are set, then a wording."""

    # The reader's own history.
    RATED = "rated"  # book_id, stars (their own, over 2.5): "Because you loved Dune".
    BOUGHT = "bought"  # book_id: "Because you bought Dune".
    BORROWED = "borrowed"  # book_id: "Because you borrowed Dune".
    READ = "read"  # book_id: "Because you read Dune".
    WANTED = "wanted"  # book_id: "Because you want to read Dune".
    VIEWED = "viewed"  # book_id: "Because you looked at Dune".
    NEXT_IN_SERIES = "next_in_series"  # series_id: "Next in Earthsea".
    GENRE = "genre"  # genre_id, chosen or much read: "Because you like Fantasy".
    READERS_LIKE_YOU = "readers_like_you"  # stars or none: "Readers with your taste rate it 4.6".

    # The reader's history, or the book whose page this is.
    SAME_SERIES = "same_series"  # series_id: "Also in Poirot".
    SAME_AUTHOR = "same_author"  # author_id: "More by Ursula K. Le Guin".
    SIMILAR_CONTENT = "similar_content"  # book_id: "Similar in subject to Dune".
    ALSO_LIKED = "also_liked"  # book_id: "Readers of Dune also liked this".
    BOUGHT_TOGETHER = "bought_together"  # book_id: "Often bought with Dune".
    BORROWED_TOGETHER = "borrowed_together"  # book_id: "Often borrowed with Dune".

    # The shop as a whole.
    TOP_RATED = "top_rated"  # stars (the plain average), genre_id or none: "Readers rate it 4.4".
    POPULAR = "popular"  # genre_id or none: "Popular in Fantasy", "Popular here".
    POPULAR_WITH_AGE = "popular_with_age"  # genre_id or none: "Popular with readers your age".
    POPULAR_IN_REGION = "popular_in_region"  # genre_id or none: "Popular in your region".
    TRENDING = "trending"  # "Trending now".
    NEW = "new"  # "New arrival".
    CATALOGUE = "catalogue"  # genre_id or none; nothing speaks for it yet: "From our shelves".
    STAFF_PICK = "staff_pick"  # Never from the engine itself: "Chosen by our staff".

    # A wish. Another kind of reason may have `words` too, and adds them to its wording.
    MATCHES = "matches"  # words that the book has, or none: "Matches “dragons”".

    # Only from `explain`.
    DISLIKED = "disliked"  # book_id: "Close to Dune, which was not for you".


class Reason(NamedTuple):
    kind: ReasonKind
    book_id: int | None = None
    author_id: int | None = None
    series_id: int | None = None
    genre_id: int | None = None
    stars: float | None = None
    words: tuple[str, ...] = ()


class Pick(NamedTuple):
    book_id: int
    score: float  # Comparable only within one shelf.
    reason: Reason
    predicted_stars: float | None = None


@dataclass(frozen=True)
class TasteProfile:
    """Shares of a reader's taste, strongest liking first and dislikes negative.

    Within each mapping the absolute values add up to 1.
    """

    genres: dict[int, float]
    authors: dict[int, float]
    keywords: dict[str, float]
