"""Books like one book, whoever is looking."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from .model import Model
from .picks import Reason, ReasonKind
from .rules import Ranking, best_first
from .tables import Array

SimilarKind = Literal["blend", "readers", "content", "bought_together"]
_BY_READERS = {"similar": 1.0, "after": 0.7, "nearby": 0.7, "together": 0.5}
EASE = 2.0
LEAST_LIKENESS = 0.1


def _reason(model: Model, seed: int, row: int, by_readers: bool) -> Reason:
    series, author = model.series[row], model.lead_authors[row]
    if series >= 0 and series == model.series[seed]:
        return Reason(ReasonKind.SAME_SERIES, series_id=int(model.series_ids[series]))
    if by_readers:
        return Reason(ReasonKind.ALSO_LIKED, int(model.book_ids[seed]))
    if author >= 0 and author == model.lead_authors[seed]:
        return Reason(ReasonKind.SAME_AUTHOR, author_id=int(model.author_ids[author]))
    return Reason(ReasonKind.SIMILAR_CONTENT, int(model.book_ids[seed]))


def _neighbours(model: Model, seed: int, kind: SimilarKind, among: Array) -> Ranking:
    tables = [getattr(model, name) for name in (*_BY_READERS, "ease", "content")]
    rows, places = np.unique(np.hstack([links.rows[seed] for links in tables]), return_inverse=True)
    sources = np.arange(len(tables)).repeat([links.rows.shape[1] for links in tables])
    weights = np.zeros((len(tables), len(rows)))
    weights[sources, places] = np.hstack([links.weights[seed] for links in tables])
    readers, (ease, content) = list(_BY_READERS.values()) @ weights[:-2], weights[-2:]
    # EASE also learns from terms, so it speaks for readers only where some had both books.
    readers += EASE * ease * (readers > 0)
    subject = (model.content_vectors[rows] @ model.content_vectors[seed]).clip(0)
    # A few shared readers are often chance. A shared subject and wide readership make it likelier.
    readers *= (0.4 + subject) * np.exp(model.star_biases[rows] / 2)
    content *= 1 + 0.1 * model.fame[rows]
    if kind == "readers":
        content[:] = 0
    elif kind == "content":
        readers[:] = 0
    else:
        content *= 0.4
    scores = readers + content

    def reasons(chosen: Array) -> list[Reason]:
        by_readers = (readers > content)[rows.searchsorted(chosen)]
        return [_reason(model, seed, *pair) for pair in zip(chosen, by_readers, strict=True)]

    batches = best_first(scores, among[rows] & (scores > 0))
    return Ranking(((rows[places], values) for places, values in batches), reasons)


def _relatives(model: Model, seed: int, among: Array) -> Iterator[tuple[Array, Array]]:
    """By content vectors. In a bare catalogue those agree by chance, so a term must be shared."""
    likeness = model.content_vectors @ model.content_vectors[seed]
    terms = model.terms.combine(np.array([seed]), np.ones(1), model.term_count)
    scores = likeness * (1 + 0.1 * model.fame)
    for rows, values in best_first(scores, among & (likeness > LEAST_LIKENESS)):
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
