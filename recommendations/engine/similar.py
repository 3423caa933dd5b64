"""Books like one book, whoever is looking."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from .model import Model
from .picks import Reason, ReasonKind
from .rules import Ranking, best_first
from .tables import Array, distinct

SimilarKind = Literal["blend", "readers", "content", "bought_together"]
_BY_READERS = {"similar": 1.0, "after": 0.7, "nearby": 0.7, "together": 0.5}
_READERS_WEIGHTS = np.array(list(_BY_READERS.values()))
_CONTENT_WEIGHTS = {"readers": 0.0, "blend": 0.4, "content": 1.0}
EASE = 2.0
LEAST_SIMILARITY = 0.1


def _reason(model: Model, seed: int, row: int, by_readers: bool) -> Reason:
    series, author = model.series.item(row), model.lead_authors.item(row)
    if series >= 0 and series == model.series.item(seed):
        return Reason(ReasonKind.SAME_SERIES, series_id=model.series_ids.item(series))
    if by_readers:
        return Reason(ReasonKind.ALSO_LIKED, model.book_ids.item(seed))
    if author >= 0 and author == model.lead_authors.item(seed):
        return Reason(ReasonKind.SAME_AUTHOR, author_id=model.author_ids.item(author))
    return Reason(ReasonKind.SIMILAR_CONTENT, model.book_ids.item(seed))


def _linked(model: Model, seed: int, names: Sequence[str]) -> tuple[Array, Array]:
    """The rows that any of these tables links to the seed, in order, and (tables, rows) weights."""
    tables = [getattr(model, name) for name in names]
    rows, places = distinct(np.concatenate([links.rows[seed] for links in tables]), model.size)
    sources = np.arange(len(tables)).repeat([links.rows.shape[1] for links in tables])
    weights = np.zeros((len(tables), len(rows)))
    weights[sources, places] = np.concatenate([links.weights[seed] for links in tables])
    return rows, weights


def _by_readers(model: Model, seed: int, rows: Array, weights: Array) -> Array:
    readers = _READERS_WEIGHTS @ weights[: len(_BY_READERS)]
    # EASE also learns from terms, so it speaks for readers only where some had both books.
    readers += EASE * weights[len(_BY_READERS)] * (readers > 0)
    subject = np.maximum(model.content_vectors.take(rows, axis=0) @ model.content_vectors[seed], 0)
    # A few shared readers are often chance. A shared subject and wide readership make it likelier.
    return readers * ((0.4 + subject) * np.exp(model.star_biases[rows] / 2))


def _neighbours(model: Model, seed: int, kind: SimilarKind, among: Array) -> Ranking:
    names = ("content",) if kind == "content" else (*_BY_READERS, "ease", "content")
    rows, weights = _linked(model, seed, names)
    open_to_offer = among[rows].nonzero()[0]
    rows, weights = rows[open_to_offer], weights.take(open_to_offer, axis=1)
    readers = 0 if kind == "content" else _by_readers(model, seed, rows, weights)
    content = weights[-1] * (1 + 0.1 * model.log_popularity[rows]) * _CONTENT_WEIGHTS[kind]
    scores = readers + content

    def reasons(chosen: Array) -> list[Reason]:
        by_readers = (readers > content)[rows.searchsorted(chosen)].tolist()
        pairs = zip(chosen.tolist(), by_readers, strict=True)
        return [_reason(model, seed, *pair) for pair in pairs]

    batches = best_first(scores, scores > 0)
    return Ranking(((rows[places], values) for places, values in batches), reasons)


def _relatives(model: Model, seed: int, among: Array) -> Iterator[tuple[Array, Array]]:
    """By content vectors. In a bare catalogue those agree by chance, so a term must be shared."""
    similarity = model.content_vectors @ model.content_vectors[seed]
    terms = model.terms.combine(np.array([seed]), np.ones(1), model.term_count)
    scores = similarity * (1 + 0.1 * model.log_popularity)
    for rows, values in best_first(scores, among & (similarity > LEAST_SIMILARITY)):
        related = model.terms.dot(rows, terms) > 0
        yield rows[related], values[related]


def rankings(model: Model, seed: int, kind: SimilarKind, among: Array) -> Iterator[Ranking]:
    """The book's stored neighbours and then, where content counts, more distant relatives."""
    seed_id = int(model.book_ids[seed])
    if kind == "bought_together":
        rows, weights = model.together.rows[seed], model.together.weights[seed]
        keep = among[rows] & (weights > 0)
        loans = model.together_by_loans
        reason = Reason(
            ReasonKind.BORROWED_TOGETHER if loans else ReasonKind.BOUGHT_TOGETHER, seed_id
        )
        yield Ranking.for_one_reason([(rows[keep], weights[keep])], reason)
        return
    yield _neighbours(model, seed, kind, among)
    if kind != "readers":
        batches = _relatives(model, seed, among)
        yield Ranking(batches, lambda rows: [_reason(model, seed, row, False) for row in rows])
