"""The reasons for picks, in words."""

from collections.abc import Sequence

from recommendations.engine.picks import LIKED_FROM_STARS, Reason, ReasonKind

LOVED_FROM_STARS = 4.5

_OWN_HISTORY = frozenset(
    {
        *(ReasonKind.RATED, ReasonKind.BOUGHT, ReasonKind.BORROWED),
        *(ReasonKind.READ, ReasonKind.WANTED, ReasonKind.VIEWED),
    }
)

# The first wording whose blanks can all be filled is used. A name may be missing because its
# book has been hidden, or its author merged, since the model was built.
_REASONS = {
    ReasonKind.RATED: ("Because you {liked} {book}", "Because of a book you {liked}"),
    ReasonKind.BOUGHT: ("Because you bought {book}", "Because of a book you bought"),
    ReasonKind.BORROWED: ("Because you borrowed {book}", "Because of a book you borrowed"),
    ReasonKind.READ: ("Because you read {book}", "Because of a book you read"),
    ReasonKind.WANTED: ("Because you want to read {book}", "Because of a book you want to read"),
    ReasonKind.VIEWED: ("Because you looked at {book}", "Because of a book you looked at"),
    ReasonKind.NEXT_IN_SERIES: ("Next in {series}", "Next in a series you have begun"),
    ReasonKind.GENRE: ("Because you like {genre}", "In a genre you like"),
    ReasonKind.READERS_LIKE_YOU: (
        "Readers with your taste rate it {stars:.1f}",
        "Chosen by readers with your taste",
    ),
    ReasonKind.SAME_SERIES: ("Also in {series}", "In the same series"),
    ReasonKind.SAME_AUTHOR: ("More by {author}", "By the same author"),
    ReasonKind.SIMILAR_CONTENT: ("Similar in subject to {book}", "Similar in subject"),
    ReasonKind.ALSO_LIKED: ("Readers of {book} also liked this", "Readers also liked this"),
    ReasonKind.BOUGHT_TOGETHER: ("Often bought with {book}", "Often bought together"),
    ReasonKind.BORROWED_TOGETHER: ("Often borrowed with {book}", "Often borrowed together"),
    ReasonKind.TOP_RATED: ("Readers rate it {stars:.1f}", "Highly rated"),
    ReasonKind.POPULAR: ("Popular in {genre}", "Popular here"),
    ReasonKind.POPULAR_WITH_AGE: ("Popular with readers your age",),
    ReasonKind.POPULAR_IN_REGION: ("Popular in your region",),
    ReasonKind.TRENDING: ("Trending now",),
    ReasonKind.NEW: ("New arrival",),
    ReasonKind.CATALOGUE: ("From our {genre} shelves", "From our shelves"),
    ReasonKind.STAFF_PICK: ("Chosen by our staff",),
    ReasonKind.MATCHES: ("Matches {words}", "Close in subject to what you asked for"),
    ReasonKind.DISLIKED: (
        "Close to {book}, which was not for you",
        "Close to a book that was not for you",
    ),
}


def _verdict(stars: float | None) -> str:
    if stars is None or stars < LIKED_FROM_STARS:
        return "read"
    return "loved" if stars >= LOVED_FROM_STARS else "liked"


def reason_text(
    kind: ReasonKind, stars: float | None, words: Sequence[str] = (), **names: str | None
) -> str:
    quoted = ", ".join(f"“{word}”" for word in words)
    text = _filled_in(kind, stars, names | {"words": quoted})
    return f"{text}; matches {quoted}" if words and kind != ReasonKind.MATCHES else text


def _filled_in(kind: ReasonKind, stars: float | None, names: dict[str, str | None]) -> str:
    blanks: dict[str, object] = {blank: name for blank, name in names.items() if name}
    blanks["liked"] = _verdict(stars)
    if stars is not None:
        blanks["stars"] = stars
    *specific, general = _REASONS[kind]
    for wording in specific:
        try:
            return wording.format_map(blanks)
        except KeyError:
            continue
    return general.format_map(blanks)


def because_title(book: str, reasons: Sequence[Reason]) -> str | None:
    """Says what the reader really did with the book: to buy one is not yet to like it."""
    if not book:
        return None
    if not reasons or (reason := reasons[0]).kind not in _OWN_HISTORY:
        return f"Books like {book}"
    return reason_text(reason.kind, reason.stars and min(reason.stars, LIKED_FROM_STARS), book=book)
