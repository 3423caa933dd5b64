"""Books like one book, whoever is looking."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from .blurb_similarity import LEAST_COSINE, blurb_similarity
from .model import Model
from .picks import Reason, ReasonKind
from .rules import Ranking, best_first
from .tables import Array, distinct, same_group

SimilarKind = Literal["blend", "readers", "content", "bought_together"]
_BY_READERS = {"similar": 1.0, "after": 0.7, "nearby": 0.7, "together": 0.5}
_READERS_WEIGHTS = np.array(list(_BY_READERS.values()))
_BY_CONTENT = ("blurb", "content")
_CONTENT_SHARE = {"readers": 0.25, "blend": 1.0, "content": 1.0}
EASE = 2.0
CHANCE, POPULARITY_DISCOUNT, MOST_DISCOUNTED = 0.12, 0.8, 1.0
STARS, POPULARITY_GAP = 0.3, 0.15
SAME_AUTHOR_COSINE = 0.5
CLEARLY_BY_READERS, CLEARLY_ALIKE = 0.5, 0.25


class _Weights(NamedTuple):
    blurbs: float
    subject: float
    terms: float


# Genres say much of what a blurb would, and more surely.
LABELLED, UNLABELLED = _Weights(0.5, 3.0, 1.5), _Weights(0.8, 1.0, 3.0)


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


def _by_content(model: Model, seed: int, rows: Array, links: Array) -> Array:
    """On a log scale, given the weights of the seed's content links to these rows."""
    weights = LABELLED if model.main_genres[seed] >= 0 else UNLABELLED
    blurbs, subjects = (
        vectors.take(rows, axis=0) @ vectors[seed]
        for vectors in (model.blurb_vectors, model.content_vectors)
    )
    # One author's books are alike whatever their blurbs say, and however many there are.
    own = same_group(model.lead_authors[[seed]], model.lead_authors[rows])[0]
    blurbs[own] = np.maximum(blurbs[own], SAME_AUTHOR_COSINE)
    scores = blurb_similarity(model.arrays, np.array([seed]), rows, blurbs[None])[0]
    scores += own * model.arrays["book_handicaps"][rows]
    return weights.blurbs * scores + weights.subject * subjects + weights.terms * links


def _by_readers(model: Model, rows: Array, weights: Array) -> Array:
    readers = _READERS_WEIGHTS @ weights[: len(_BY_READERS)]
    # EASE also learns from terms, so it speaks for readers only where some had both books.
    readers += EASE * weights[len(_BY_READERS)] * (readers > 0)
    # Everyone has read the set texts and the best sellers, whatever else they read.
    popularity = model.log_popularity[rows]
    usual = readers @ popularity / (readers.sum() + 1e-9)
    above_usual = np.minimum(popularity - usual, MOST_DISCOUNTED)
    return np.log1p(readers / (CHANCE * np.exp(POPULARITY_DISCOUNT * above_usual)))


def _neighbours(model: Model, seed: int, kind: SimilarKind, among: Array) -> Ranking:
    names = _BY_CONTENT if kind == "content" else (*_BY_READERS, "ease", *_BY_CONTENT)
    rows, weights = _linked(model, seed, names)
    readers = np.zeros(len(rows)) if kind == "content" else _by_readers(model, rows, weights)
    alike: Array = np.logical_and(weights[-len(_BY_CONTENT) :].any(axis=0), kind != "readers")
    offered = np.flatnonzero(among[rows] & (alike | (readers > 0)))
    rows, readers, alike = rows[offered], readers[offered], alike[offered]
    scores = readers + _CONTENT_SHARE[kind] * _by_content(model, seed, rows, weights[-1, offered])
    scores += STARS * model.star_biases[rows]
    scores -= POPULARITY_GAP * np.abs(model.log_popularity[rows] - model.log_popularity[seed])

    def reasons(chosen: Array) -> list[Reason]:
        by_readers = (readers > CLEARLY_BY_READERS * alike)[rows.searchsorted(chosen)].tolist()
        pairs = zip(chosen.tolist(), by_readers, strict=True)
        return [_reason(model, seed, *pair) for pair in pairs]

    batches = best_first(scores, np.ones(len(rows), bool))
    return Ranking(((rows[places], np.exp(values)) for places, values in batches), reasons)


def _relatives(model: Model, seed: int, among: Array) -> Iterator[tuple[Array, Array]]:
    """By vectors alone. Those of bare titles agree by chance, so they must also share a term."""
    described = model.blurb_vectors @ model.blurb_vectors[seed] > CLEARLY_ALIKE
    close = model.content_vectors @ model.content_vectors[seed] > LEAST_COSINE
    rows = np.flatnonzero(among & (described | close))
    terms = model.terms.combine(np.array([seed]), np.ones(1), model.term_count)
    scores = _by_content(model, seed, rows, np.zeros(1))
    for places, values in best_first(scores, np.ones(len(rows), bool)):
        batch = rows[places]
        related = described[batch] | (model.terms.dot(batch, terms) > 0)
        yield batch[related], np.exp(values[related])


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
    guides = model.arrays["book_is_study_guide"]
    if not guides[seed]:
        among = among & ~guides  # A guide to a novel shares its words, and is nothing like it.
    yield _neighbours(model, seed, kind, among)
    if kind != "readers":
        batches = _relatives(model, seed, among)
        yield Ranking(batches, lambda rows: [_reason(model, seed, row, False) for row in rows])
