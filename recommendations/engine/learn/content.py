"""Content profiles: each book as weighted terms, as a short vector, and by its neighbours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from itertools import count

import numpy as np
from scipy import sparse

from ..inputs import Books
from ..options import Options
from ..tables import Array, Arrays, Links, SparseRows, locate
from .products import (
    Matrix,
    matrix_of,
    nearest_rows,
    principal_axes,
    table_of,
    top_products,
    unit_rows,
    unit_vectors,
    with_links_back,
    with_values,
)
from .words import words

# Each field is scaled to length 1 and then by its weight, so a long blurb drowns nothing.
FIELD_WEIGHTS = {"genre": 0.7, "author": 0.5, "keyword": 0.6, "tag": 1.0, "word": 0.9}
FIELDS = list(FIELD_WEIGHTS)
TAG, WORD = FIELDS.index("tag"), FIELDS.index("word")
DESCRIPTION_LENGTH = 1200
COMMONEST_WORD = 0.12  # The share of books above which a word says nothing.
COMMONEST_TAG = 0.2
DIMENSIONS = 64
BUDGET = 6e8


def _fields(books: Books) -> Iterator[Iterable[Iterable[object]]]:
    yield books.genre_ids
    yield books.author_ids
    for labels in (books.keywords, books.tags):
        yield ([label.casefold() for label in own] for own in labels)
    yield (
        words(f"{title} {description[:DESCRIPTION_LENGTH]}")
        for title, description in zip(books.titles, books.descriptions, strict=True)
    )


def hashed(lists: Iterable[Iterable[object]]) -> tuple[Array, Array]:
    """For each term of each list: the list's number, and a hash that any process would give."""
    numbers: dict[object, int] = defaultdict(count().__next__)
    used: list[int] = []
    ends = [0]
    for terms in lists:
        used.extend(map(numbers.__getitem__, terms))
        ends.append(len(used))
    digests = b"".join(blake2b(str(term).encode(), digest_size=8).digest() for term in numbers)
    hashes = np.frombuffer(digests, "<i8") >> 8
    return np.arange(len(ends) - 1).repeat(np.diff(ends)), hashes[np.array(used, int)]


def _occurrences(books: Books) -> tuple[Array, Array]:
    """A book's row and a term's key for each use. A key is a hash that ends in its field."""
    rows, keys = [], []
    for field, lists in enumerate(_fields(books)):
        own, hashes = hashed(map(dict.fromkeys, lists))
        rows.append(own)
        keys.append(hashes * len(FIELDS) + field)
    return np.concatenate(rows), np.concatenate(keys)


def _term_matrix(rows: Array, keys: Array, size: int, vocabulary: Mapping[str, Array]) -> Matrix:
    terms = locate(vocabulary["term_keys"], keys)
    rows, keys, terms = rows[terms >= 0], keys[terms >= 0], terms[terms >= 0]
    weights = vocabulary["term_weights"][terms]
    weighed = vocabulary["weigh_terms"][0]
    if weighed:
        fields = keys % len(FIELDS)
        groups = rows * len(FIELDS) + fields
        # The constant keeps one word of a bare title from counting as much as a whole blurb.
        padding = np.where(fields == WORD, 60, 0)
        lengths = np.sqrt(np.bincount(groups, weights**2)[groups] + padding)
        weights = weights / lengths * np.array(list(FIELD_WEIGHTS.values()))[fields]
    matrix = matrix_of(SparseRows.of(rows, terms, size, weights), len(vocabulary["term_keys"]))
    return unit_rows(matrix) if weighed else matrix


def _subjects(terms: Matrix, vocabulary: Mapping[str, Array]) -> Matrix:
    subjects = with_values(terms, terms.data * vocabulary["term_is_subject"][terms.indices]).copy()
    subjects.eliminate_zeros()
    return unit_rows(subjects)


def _saved(terms: Matrix, vectors: Array, links: Links) -> Arrays:
    return {
        "book_content_vectors": vectors,
        **table_of(terms).saved_as("terms"),
        **table_of(terms.T.tocsr()).saved_as("books_by_term"),
        **links.saved_as("content"),
    }


def content_profiles(books: Books, options: Options) -> Arrays:
    size = len(books.ids)
    rows, keys = _occurrences(books)
    term_keys, uses = np.unique(keys, return_counts=True)
    fields = term_keys % len(FIELDS)
    common_word = (fields == WORD) & (uses > max(COMMONEST_WORD * size, 3))
    keep = (fields < TAG) | ((uses > 1) & ~common_word)
    # "to-read" and "book-club" say who reads a book, which the hybrid can use, but not its subject.
    subjects = (fields != TAG) | (uses <= max(COMMONEST_TAG * size, 3))
    rarity = np.log1p(size / uses[keep]) if options.weigh_terms else np.ones(keep.sum())
    vocabulary = {
        "term_keys": term_keys[keep],
        "term_weights": rarity.astype(np.float32),
        "term_is_subject": subjects[keep],
        "weigh_terms": np.array([options.weigh_terms]),
    }
    terms = _term_matrix(rows, keys, size, vocabulary)
    units = _subjects(terms, vocabulary)
    links = nearest_rows(units, options.content_neighbours, BUDGET)
    axes = principal_axes(units, DIMENSIONS).astype(np.float16)
    return vocabulary | {"term_axes": axes} | _saved(terms, _vectors(units, axes), links())


def _vectors(units: Matrix, axes: Array) -> Array:
    return unit_vectors(units @ axes.astype(np.float32))


def with_more_books(arrays: Mapping[str, Array], books: Books) -> Arrays:
    """The content arrays with new books appended, in the vocabulary that the model has."""
    links = Links.load(arrays, "content")
    known, width = links.rows.shape
    added = _term_matrix(*_occurrences(books), len(books.ids), arrays)
    earlier = matrix_of(SparseRows.load(arrays, "terms"), added.shape[1])
    terms = sparse.vstack([earlier, added], format="csr")
    units = _subjects(added, arrays)
    new = top_products(units, _subjects(terms, arrays).T.tocsr(), width, first_row=known)()
    vectors = np.vstack([arrays["book_content_vectors"], _vectors(units, arrays["term_axes"])])
    return _saved(terms, vectors, with_links_back(links, new))
