"""What the books' descriptions say: a vector for each book, and its neighbours by other authors.

A blurb tells a plot, and a reader wants a kind of book. So the vector is made in four steps:

1. Latent semantic analysis of the words is joined with the text model's vector, if there is one.
2. It keeps the directions in which one author's books agree (a regularised linear discriminant).
3. It is pooled with the vectors of its author's other books.
4. It moves toward its neighbours by other authors.
"""

from collections.abc import Mapping

import numpy as np
from scipy import linalg

from ..blocks import start_blocks
from ..blurb_similarity import LEAST_COSINE, blurb_similarity
from ..catalogue import reading_order
from ..inputs import Books
from ..tables import Array, Arrays, Links, SparseRows, best, locate
from .content import hashed
from .products import (
    Matrix,
    joined,
    links_matrix,
    matrix_of,
    principal_axes,
    scaled,
    strongest,
    unit_rows,
    unit_vectors,
    with_links_back,
    with_values,
)
from .words import words

DESCRIPTION_LENGTH = 2500
COMMONEST_WORD = 0.5  # The share of books. "She" and "your" say much about the kind of book.
MOST_AUTHORS_NEEDED = 8  # A word that fewer authors use is mostly a name.
WORD_DIMENSIONS, DIMENSIONS = 192, 128
SAMPLE = 12_000  # The books that the axes are fitted on.
RIDGE, SELF_AGREEMENT, AGREEMENT_POWER = 2, 0.15, 0.3
POOLING, POOLING_DECAY = 0.6, 0.4
SMOOTHING = 0.5
ENOUGH_WORDS = 20  # A book with fewer, as its author's go, gets a shorter vector.
PERIOD_WEIGHT, LENGTH_WEIGHT, SERIES_WEIGHT, SUBTITLE_WEIGHT = 1.9, 0.58, 0.5, 0.45
# An author's books are all alike, so a prolific one would crowd out the rest. So would a book
# that is close to many.
OUTPUT_WEIGHT, CROWDING_WEIGHT = 0.62, 0.25
NEIGHBOURS = 48
COMPARISONS, FEWEST_COMPARED = 5e7, 1500  # In all, and with each book.
GROUP = 400


class _Authors:
    """Sums over each book's lead author. A book with none is its own."""

    def __init__(self, leads: Array) -> None:
        size = len(leads)
        self.keys = np.where(leads < 0, np.arange(size), size + leads).astype(np.int32)
        table = SparseRows(np.arange(size + 1), self.keys, np.ones(size, np.float32))
        self.members = matrix_of(table, self.keys.max(initial=0) + 1)
        self.output = np.bincount(self.keys)[self.keys].astype(np.float32)

    def mean(self, values: Array) -> Array:
        return self.members @ (self.members.T @ values.astype(np.float32)) / self.output

    def others(self, vectors: Array, decay: float) -> Array:
        """The sum of the other books' vectors, over this power of their number."""
        shares = np.maximum(self.output - 1, 1) ** -decay
        return scaled(self.members, shares) @ (self.members.T @ vectors) - vectors * shares[:, None]


def blurb_profiles(books: Books, arrays: Mapping[str, Array]) -> Arrays:
    """From the catalogue's arrays."""
    leads, (rows, keys) = arrays["lead_authors"], _words(books)
    basis = _vocabulary(rows, keys, leads)
    terms = _terms(rows, keys, len(leads), basis)
    # Whole authors are taken, in a scattered order.
    sample = np.sort(np.argsort((leads + 1) * 0.618034 % 1, kind="stable")[:SAMPLE])
    sampled, text = terms[sample], books.text_vectors[sample]
    word_axes = principal_axes(sampled, WORD_DIMENSIONS)
    word_axes = word_axes[:, word_axes.any(axis=0)]
    basis |= {
        "blurb_word_axes": word_axes.astype(np.float16),
        "blurb_word_mean": _mean(sampled @ word_axes),
        "blurb_text_mean": _mean(unit_vectors(text.astype(np.float32))),
        "blurb_text_model": np.array([books.text_model]),
    }
    basis["blurb_axes"] = _axes(_joined(sampled, text, basis), _Authors(leads[sample]))
    own = _own_vectors(terms, books.text_vectors, basis)
    return basis | _profiles(own, _facts(books, rows), arrays, None)


def with_more_books(arrays: Mapping[str, Array], books: Books) -> Arrays:
    """New books on the model's own axes. The older books' vectors stay as they are."""
    text, (rows, keys) = books.text_vectors, _words(books)
    if not text.size or books.text_model != arrays["blurb_text_model"][0]:
        text = np.zeros((len(books.ids), len(arrays["blurb_text_mean"])), np.int8)
    new = _own_vectors(_terms(rows, keys, len(books.ids), arrays), text, arrays)
    own = np.vstack([arrays["book_blurb_vectors"], new])
    facts = np.vstack([arrays["book_blurb_facts"], _facts(books, rows)])
    return _profiles(own, facts, arrays, Links.load(arrays, "blurb"))


def _words(books: Books) -> tuple[Array, Array]:
    """A book's row and a word's key for each use. Titles alone are left to the text model."""
    return hashed(
        words(f"{title} {description[:DESCRIPTION_LENGTH]}") if description else ()
        for title, description in zip(books.titles, books.descriptions, strict=True)
    )


def _counts(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    return Matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _vocabulary(rows: Array, keys: Array, leads: Array) -> Arrays:
    distinct, columns = np.unique(keys, return_inverse=True)
    counts, authors = _counts(rows, columns, (len(leads), len(distinct))), _Authors(leads)
    uses = np.bincount(counts.indices, minlength=len(distinct))
    users = np.diff((authors.members.T @ counts).tocsc().indptr)
    described = np.count_nonzero(np.diff(counts.indptr))
    needed = np.clip(described // 1200, 2, MOST_AUTHORS_NEEDED)
    kept = (users >= needed) & (uses <= max(COMMONEST_WORD * described, 3))
    rarity = np.log1p(described / uses[kept]).astype(np.float32)
    return {"blurb_words": distinct[kept], "blurb_word_weights": rarity}


def _terms(rows: Array, keys: Array, size: int, basis: Mapping[str, Array]) -> Matrix:
    """TF-IDF, with the log of each count."""
    columns, rarity = locate(basis["blurb_words"], keys), basis["blurb_word_weights"]
    counts = _counts(rows[columns >= 0], columns[columns >= 0], (size, len(rarity)))
    return unit_rows(with_values(counts, (1 + np.log(counts.data)) * rarity[counts.indices]))


def _mean(vectors: Array) -> Array:
    """Of those that are not zero."""
    return vectors.sum(axis=0) / np.float32(np.count_nonzero(vectors.any(axis=1)) or 1)


def _joined(terms: Matrix, text: Array, basis: Mapping[str, Array]) -> Array:
    """Both readings side by side, each less what all blurbs have in common."""

    def centred(vectors: Array, mean: Array) -> Array:
        return unit_vectors(vectors - mean) * vectors.any(axis=1, keepdims=True)

    by_words = centred(terms @ basis["blurb_word_axes"].astype("f4"), basis["blurb_word_mean"])
    by_model = centred(unit_vectors(text.astype(np.float32)), basis["blurb_text_mean"])
    return unit_vectors(np.hstack([by_words, by_model]))


def _axes(vectors: Array, authors: _Authors) -> Array:
    """A book also agrees a little with itself, so where no author has two these are the PCA's."""
    if not vectors.any():
        return np.zeros((vectors.shape[1], 0), np.float32)
    weighed = vectors / np.sqrt(authors.output)[:, None]
    total = (weighed.T @ vectors).astype(float)
    shared = (weighed.T @ authors.others(vectors, 1)).astype(float) + SELF_AGREEMENT * total
    # A few books cannot say which directions matter.
    ridge = RIDGE * (1 + 1000 / len(vectors)) * total.trace() / len(total) * np.eye(len(total))
    agreement, axes = linalg.eigh(shared, total + ridge)
    kept = np.flatnonzero(agreement > 1e-4 * agreement[-1])[::-1][:DIMENSIONS]
    return (axes[:, kept] * agreement[kept] ** AGREEMENT_POWER).astype(np.float32)


def _own_vectors(terms: Matrix, text: Array, basis: Mapping[str, Array]) -> Array:
    runs = (slice(start, start + SAMPLE) for start in range(0, len(text) + 1, SAMPLE))
    parts = [_joined(terms[run], text[run], basis) @ basis["blurb_axes"] for run in runs]
    return np.vstack([unit_vectors(part) for part in parts])


def _facts(books: Books, word_rows: Array) -> Array:
    """(books, 3): pages, words in the blurb, and whether it has a subtitle, as non-fiction does."""
    counts = np.bincount(word_rows, minlength=len(books.ids))
    subtitled = [": " in title for title in books.titles]
    return np.column_stack([books.pages, counts, subtitled]).astype(np.float32)


def _traits(facts: Array, arrays: Mapping[str, Array], authors: _Authors) -> Array:
    pages, _, subtitled = facts.T
    lengths = np.log(pages.clip(10, 1500))
    stated = lengths[~np.isnan(lengths)]
    lengths = np.nan_to_num(lengths, nan=np.median(stated) if len(stated) else 0)
    traits = [PERIOD_WEIGHT * arrays["book_ages"]]
    for weight, values in (
        (LENGTH_WEIGHT, lengths),
        (SERIES_WEIGHT, arrays["series_rows"] >= 0),
        (SUBTITLE_WEIGHT, subtitled),
    ):
        traits.append(weight * (values + authors.mean(values)) / 2)
    return np.column_stack(traits).astype(np.float32)


def _profiles(own: Array, facts: Array, arrays: Mapping[str, Array], old: Links | None) -> Arrays:
    """Steps 3 and 4, for the books that follow those with `old` links."""
    authors, known = _Authors(arrays["lead_authors"]), len(old.rows) if old else 0
    firmness = np.sqrt(np.minimum((4 + authors.mean(facts[:, 1])) / ENOUGH_WORDS, 1))[known:, None]
    vectors = own + POOLING * authors.others(own, POOLING_DECAY)
    vectors[:known], vectors[known:] = own[:known], unit_vectors(vectors[known:]) * firmness
    handicaps = OUTPUT_WEIGHT * np.log(authors.output)
    made = {
        "book_blurb_vectors": vectors,
        "book_blurb_facts": facts,
        "book_traits": _traits(facts, arrays, authors),
        "book_handicaps": handicaps,
    }
    offered = vectors.any(axis=1) & reading_order(arrays, np.zeros(0, int))["openers"]
    near = _neighbours(made, authors, offered, known, COMPARISONS / 3)
    found = (near.weights > 0).astype(np.float32)
    means = links_matrix(Links(near.rows, found), len(vectors)) @ vectors
    # With few neighbours, as in a small shop, their mean is no better a guide than the book.
    pull = SMOOTHING * firmness * found.sum(axis=1, keepdims=True) / NEIGHBOURS
    vectors[known:] = unit_vectors(vectors[known:] + pull * unit_vectors(means)) * firmness
    if old:
        handicaps[:known] = arrays["book_handicaps"]
    else:
        crowding = np.log(near.weights.sum(axis=1) + 1e-4)
        handicaps += CROWDING_WEIGHT * (crowding - (crowding.mean() if len(own) else 0))
    links = _neighbours(made, authors, offered, known, COMPARISONS)
    return made | (with_links_back(old, links) if old else links).saved_as("blurb")


def _groups(vectors: Array, count: int) -> tuple[Array, Array]:
    """The centres of like books, by a few rounds of spherical k-means, and each book's group."""
    centres = vectors[np.random.default_rng(0).permutation(len(vectors))[:count]]
    for _ in range(3):
        runs = range(0, len(vectors), SAMPLE)
        groups = np.concatenate([(vectors[at : at + SAMPLE] @ centres.T).argmax(1) for at in runs])
        members = SparseRows.of(groups, np.arange(len(vectors)), count)
        centres = unit_vectors(matrix_of(members, len(vectors)) @ vectors)
    return centres, groups


def _neighbours(made: Arrays, authors: _Authors, among: Array, first: int, budget: float) -> Links:
    """Links to the books of a mask, for those from row `first` on, in about `budget` comparisons.

    In a large catalogue, like books are grouped, and compared with those nearest their centre.
    """
    vectors, offered = made["book_blurb_vectors"], np.flatnonzero(among)
    rows = first + np.flatnonzero(vectors[first:].any(axis=1))
    links = Links.empty(len(vectors) - first, NEIGHBOURS if vectors.shape[1] else 1, first)
    if not (len(rows) and len(offered)):
        return links
    compared = max(int(budget / len(rows)), FEWEST_COMPARED)
    centres, groups = np.zeros((0, 0), np.float32), np.arange(len(rows)) // GROUP
    if compared < len(offered):
        centres, groups = _groups(vectors[rows], len(rows) // GROUP + 1)
    members = SparseRows.of(groups, rows, groups.max() + 1)
    given: Arrays = {**made, **members.saved_as("members"), "authors": authors.keys}
    given |= {"offered": offered, "centres": centres, "compared": np.array(compared)}
    found = joined(start_blocks(neighbours_block, given, len(members))())
    links.rows[members.items - first] = found.rows
    links.weights[members.items - first] = found.weights
    return links


def neighbours_block(given: Arrays, number: int) -> Arrays:
    rows, offered = SparseRows.load(given, "members")[number], given["offered"]
    vectors, authors = given["book_blurb_vectors"], given["authors"]
    if given["centres"].size:
        nearness = (vectors @ given["centres"][number])[offered]
        offered = offered[best(nearness, int(given["compared"]))]
    cosines = vectors[rows] @ vectors[offered].T
    scores = np.exp(blurb_similarity(given, rows, offered, cosines))
    scores *= (cosines > LEAST_COSINE) & (authors[rows, None] != authors[offered])
    return strongest(scores, NEIGHBOURS, rows, offered).saved_as("found")
