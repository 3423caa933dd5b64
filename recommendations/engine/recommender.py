"""Every shelf for one reader. Signatures only: the methods arrive with the first model.

Each shelf takes `shown`, the book ids on its earlier pages in order, and `avoid`, the books
elsewhere on the page. `listed` marks the books that are not hidden: series order counts those,
so that a filter in `allowed` never promotes volume 2.

Recommender(model, history, allowed, listed=None)
    recommend(strategy, limit, *, shown=(), avoid=()) -> list[Pick]
    popular(limit, genre_id=None, group=None, *, shown=(), avoid=()) -> list[Pick]
    because_you_liked(book_id, limit, *, shown=(), avoid=()) -> list[Pick]
    continue_series(limit, *, shown=(), avoid=()) -> list[Pick]
    more_from_authors(limit, *, shown=(), avoid=()) -> list[Pick]
    readers_like_you(limit, *, shown=(), avoid=()) -> list[Pick]
    similar(book_id, kind, limit, *, shown=(), avoid=()) -> list[Pick]
    onboarding(limit, *, shown=(), avoid=()) -> list[Pick]
    liked_books(n) -> list[int]
    top_genres(n) -> list[int]
    predict_stars(book_ids) -> float array, NaN if none
    explain(book_id) -> Pick
    signals(book_ids) -> list[dict[str, float]]
    affinity() -> float array over model.book_ids
    taste() -> TasteProfile
    similar_readers(limit) -> list[tuple[int, float]]
"""

STRATEGIES = ("hybrid", "item", "user", "content", "popular", "trending", "new")
