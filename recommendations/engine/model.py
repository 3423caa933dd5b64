"""A published model: typed, read-only views of the arrays that `build` made."""

from collections.abc import Mapping

import numpy as np

from .blocks import keep_blas_to_one_thread
from .catalogue import Catalogue
from .tables import Array, Links, SparseRows

LAYOUT = 14  # Raise it when the arrays change. It is part of `ranker.FORMAT`.
SCRATCH_BYTES = 8 << 20


class Model(Catalogue):
    """Copies next to nothing and never changes, so threads and processes can share it."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        keep_blas_to_one_thread("serving")
        # Freeing one large block makes glibc keep smaller ones for reuse (see mallopt). Otherwise
        # each ranking faults its scratch memory in again, which took a third of its time.
        np.empty(SCRATCH_BYTES, np.uint8)
        super().__init__(arrays)
        arrays = self.arrays
        self.taken_at = float(arrays["taken_at"][0])
        self.euclidean = bool(arrays["euclidean"][0])
        self.centring = bool(arrays["centring"][0])
        self.shrinkage = float(arrays["shrinkage"][0])
        self.smallest_group = int(arrays["smallest_group"][0])

        # Content.
        self.term_count = len(arrays["term_keys"])
        self.terms = SparseRows.load(arrays, "terms")
        self.books_by_term = SparseRows.load(arrays, "books_by_term")
        self.content_vectors = arrays["book_content_vectors"]
        self.content = Links.load(arrays, "content")
        self.blurb_vectors = arrays["book_blurb_vectors"]
        self.blurb = Links.load(arrays, "blurb")

        # Books that go together.
        self.similar = Links.load(arrays, "similar")
        self.ease = Links.load(arrays, "ease")
        self.after = Links.load(arrays, "after")
        self.nearby = Links.load(arrays, "nearby")
        self.together = Links.load(arrays, "together")
        self.together_by_loans = bool(arrays["together_by_loans"][0])
        self.vectors = arrays["book_vectors"]

        # Everyone's books in reading order, weighted by strength, and each book's places there.
        self.owner_ids = arrays["owner_ids"]
        self.histories = SparseRows.load(arrays, "histories")
        self.history_owners = arrays["history_owners"]
        self.history_stars = arrays["history_stars"]
        self.appearances = SparseRows.load(arrays, "appearances")
        self.readers = Links.load(arrays, "readers")

        # Popularity.
        self.mean_stars = float(arrays["mean_stars"][0])  # NaN in a shop without ratings.
        self.ranks_by_stars = bool(arrays["ranks_by_stars"][0])
        self.popularity = arrays["book_popularity"]
        self.log_popularity = arrays["book_log_popularity"]  # log(1 + readers and buyers).
        self.latest_log_popularity = arrays["book_latest_log_popularity"]
        self.season_log_popularity = arrays["book_season_log_popularity"]  # Lately, by date.
        self.expected_log_popularity = arrays["book_expected_log_popularity"]  # Even if unread.
        self.latest_activity = float(arrays["latest_activity"][0])  # 0 in a shop with no dates.
        self.author_shares = arrays["book_author_shares"]  # Of its lead author's readership.
        self.lateness = arrays["book_lateness"]  # How late in a history it tends to come.
        self.trending = arrays["book_trending"]
        self.trending_is_current = bool(arrays["trending_is_current"][0])
        self.rating_counts = arrays["book_rating_counts"]
        self.average_stars = arrays["book_average_stars"]
        self.star_biases = arrays["book_star_biases"]
        self.group_names = arrays["group_names"]
        self.popular_by_group = SparseRows.load(arrays, "popular_by_group")

        # The rows whose vectors a request searches, with their vectors, popularity and main genres.
        rows = arrays["well_known"]
        self.well_known = (
            rows,
            arrays["well_known_vectors"],
            self.expected_log_popularity[rows],
            self.main_genres[rows],
        )
