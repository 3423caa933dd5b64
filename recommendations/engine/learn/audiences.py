"""Guesses whom each book is for, in two rounds of logistic regression.

The first reads a book alone: its words, text vector and length. The second adds what the first
made of its authors' other books and of its series. Default weights come with Grundy
(`benchmarks/audiences.py` fits them), and a shop's own labels correct the first round.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special

from ..inputs import Books
from ..tables import Array, Arrays
from .products import Matrix, unit_vectors
from .words import words

# The columns of labels, weights and answers. A label is 1, 0, or NaN when unknown.
# YOUNG is asked only of children's books: is it for those up to eight?
QUESTIONS = CHILDREN, YOUNG, ADULTS, EROTICA = range(4)
DEFAULTS_FILE = Path(__file__).with_name("audience_weights.npz")
DESCRIPTION_LENGTH = 1500
PAGE_MARKS = np.log([16, 32, 48, 72, 110, 160, 220, 300, 400, 600, 1000])
FEWEST_WORDS = 8  # With fewer, a text vector is of a title, which the defaults were not fitted on.
LEAST_ENGLISH = 0.35  # The share of a text's words that the defaults must know.
SURE = 5.0  # A known label, as log odds.
SPREAD = 3.0  # The variance of the prior on each weight of the first round.
VECTOR_SCALE = 0.7
FEWEST_LABELS = 20  # Of each answer, to learn from a shop.
MOST_LABELS = 5000  # Likewise. More would add time, and little else.


@dataclass(frozen=True)
class Texts:
    """What is read of each book."""

    words: Matrix  # (books, vocabulary): 1 where the book has the word.
    vocabulary: Sequence[str]
    vectors: Array
    pages: Array

    @classmethod
    def of(cls, books: Books) -> "Texts":
        texts = zip(books.titles, books.descriptions, strict=True)
        lists = (words(f"{title} {text[:DESCRIPTION_LENGTH]}") for title, text in texts)
        return cls(*_membership(lists), books.text_vectors, books.pages)

    @cached_property
    def word_counts(self) -> Array:
        return np.diff(self.words.indptr)

    @cached_property
    def scaled_words(self) -> Matrix:
        """The constant keeps a word of a bare title from counting as much as a whole blurb."""
        return Matrix(sparse.diags_array(3 / np.sqrt(self.word_counts + 20.0)) @ self.words)

    @cached_property
    def lengths(self) -> Array:
        """(books, marks + 1): a length is shared between the marks beside it; the last is none."""
        pages = np.log(np.maximum(self.pages, 1))
        shares = [np.interp(pages, PAGE_MARKS, mark) for mark in np.eye(len(PAGE_MARKS))]
        return np.nan_to_num(np.column_stack([*shares, np.isnan(pages)])) * 2

    def directions(self, rows: Array | slice) -> Array:
        return unit_vectors(self.vectors[rows].astype(np.float32)) * VECTOR_SCALE

    def along(self, weights: Array) -> Array:
        """`directions @ weights`, without all the vectors in floats at once."""
        starts = range(0, len(self.vectors), 10_000)
        return np.vstack([self.directions(slice(at, at + 10_000)) @ weights for at in starts])


def _membership(lists: Iterable[Iterable[object]]) -> tuple[Matrix, list]:
    """A row for each list and a column for each thing in any, with those things in order."""
    columns: dict[object, int] = {}
    rows = [[columns.setdefault(one, len(columns)) for one in dict.fromkeys(own)] for own in lists]
    ends = np.cumsum([0, *map(len, rows)])
    items = np.fromiter(chain.from_iterable(rows), np.int32)
    values = np.ones(len(items), np.float32)
    return Matrix((values, items, ends), shape=(len(rows), len(columns))), list(columns)


def fit(
    parts: Sequence[Array | Matrix],
    answers: Array,
    spread: float = SPREAD,
    offsets: Array | float = 0,
    weights: Array | float = 1,
) -> list[Array]:
    """Logistic regression on blocks of columns. It returns each block's weights."""
    cuts = np.cumsum([part.shape[1] for part in parts])

    def loss(flat: Array) -> tuple[float, Array]:
        blocks = np.split(flat.astype(np.float32), cuts[:-1])
        odds = offsets + sum(part @ block for part, block in zip(parts, blocks, strict=True))
        errors = (weights * (special.expit(odds) - answers)).astype(np.float32)
        total = (weights * (np.logaddexp(0, odds) - answers * odds)).sum(dtype=float)
        gradient = np.concatenate([part.T @ errors for part in parts])
        return total + flat @ flat / spread / 2, gradient + flat / spread

    options = {"maxiter": 100, "ftol": 1e-6}
    found = optimize.minimize(
        loss, np.zeros(cuts[-1]), jac=True, method="L-BFGS-B", options=options
    )
    return np.split(found.x.astype(np.float32), cuts[:-1])


@cache
def default_weights() -> Arrays:
    with np.load(DEFAULTS_FILE) as file:
        return dict(file)


def alone(texts: Texts, books: Books, defaults: Arrays) -> tuple[Array, Array]:
    """The first round by the default weights: log odds, and which books' vectors were read.

    They know only English, so a book in another language is judged by its length.
    """
    places = {word: place for place, word in enumerate(defaults["vocabulary"].tolist())}
    known = np.array([places.get(word, -1) for word in texts.vocabulary], int)
    is_english = (texts.words @ (known >= 0) >= LEAST_ENGLISH * texts.word_counts) & np.array(
        [language[:2] in ("", "en") for language in books.languages]
    )

    def by(form: str) -> Array:
        of_words = texts.scaled_words @ (defaults[f"{form}_words"][known] * (known >= 0)[:, None])
        return of_words * is_english[:, None] + texts.lengths @ defaults[f"{form}_lengths"]

    odds, embedded = by("plain"), np.zeros(len(is_english), bool)
    if books.text_model == defaults["text_model"].item():
        embedded = is_english & (texts.word_counts >= FEWEST_WORDS) & texts.vectors.any(axis=1)
        odds[embedded] = (by("embedded") + texts.along(defaults["embedded_vectors"]))[embedded]
    return odds, embedded


def corrections(texts: Texts, odds: Array, labels: Array) -> Array:
    """What the shop's own labels add to the first round's log odds."""
    added, random = np.zeros_like(odds), np.random.default_rng(0)
    for question in QUESTIONS:
        yes, no = (np.flatnonzero(labels[:, question] == answer) for answer in (1, 0))
        if min(len(yes), len(no)) < FEWEST_LABELS:
            continue
        rows = np.concatenate([random.permutation(some)[:MOST_LABELS] for some in (yes, no)])
        answers = labels[rows, question]
        # Shops label the books that stand out, so their labels do not tell how common each is.
        whole = np.where(np.isnan(labels), special.expit(odds), labels)[:, question].mean()
        share = answers.mean() if question == YOUNG else whole
        weights = np.where(answers, share / answers.mean(), (1 - share) / (1 - answers.mean()))
        used = np.flatnonzero(texts.words[rows].sum(axis=0) > 1)
        scaled_words = texts.scaled_words[:, used]
        parts = [scaled_words[rows], texts.lengths[rows], texts.directions(rows)]
        of_words, of_lengths, of_vectors = fit(
            parts, answers, offsets=odds[rows, question], weights=weights
        )
        added[:, question] = scaled_words @ of_words + texts.lengths @ of_lengths
        added[:, question] += texts.along(of_vectors[:, None])[:, 0]
    return added


def in_company(books: Books, odds: Array, labels: Array) -> Array:
    """The second round's inputs: a book's own log odds, and the mean of its relatives'."""
    settled = np.where(np.isnan(labels), odds.clip(-SURE, SURE), SURE * (2 * labels - 1))
    columns = [odds, np.ones(len(odds))]
    in_series = ([series] if series else [] for series in books.series_ids.tolist())
    for groups in (books.author_ids, in_series):
        members, _ = _membership(groups)
        own = np.diff(members.indptr)[:, None]
        others = (members @ members.sum(axis=0))[:, None] - own
        sums = members @ (members.T @ settled) - own * settled
        columns += [part / (others + 1) for part in (sums, odds, others)]
    return np.column_stack(columns)


def chances(books: Books, labels: Array) -> Array:
    """(books, questions). A book's own label bears on its chances only by way of other books."""
    defaults = default_weights()
    texts = Texts.of(books)
    odds, embedded = alone(texts, books, defaults)
    inputs = in_company(books, odds + corrections(texts, odds, labels), labels)
    plain, with_vectors = (inputs @ defaults[f"{form}_company"] for form in ("plain", "embedded"))
    return special.expit(np.where(embedded[:, None], with_vectors, plain))
