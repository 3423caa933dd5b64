"""The shop's similar shelves, scored against lists of similar books by other authors."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.quality.study import figure, heading, row
from bookstore.catalog.models import Book
from recommendations.engine.evaluation.measures import SHELF, ranking_measures
from recommendations.exports import require_model, similar_rows
from recommendations.live import live_model

EXPORTED = 20  # So that ten remain without the book's own author.


def run(lists: Path) -> None:
    require_model()
    model = live_model().engine
    public_ids = dict(Book.objects.values_list("pk", "public_id"))
    rows = {public_ids[pk]: number for number, pk in enumerate(model.book_ids.tolist())}
    shelves, wanted = defaultdict(list), defaultdict(set)
    for seed, other in pd.read_csv(lists, dtype=str).itertuples(index=False):
        wanted[rows[seed]].add(rows[other])
    for seed, _, other, *_ in similar_rows(EXPORTED, lambda stage, done: None):
        if model.lead_authors[rows[seed]] != model.lead_authors[rows[other]]:
            shelves[rows[seed]].append(rows[other])
    heading("similar shelves", "books", "NDCG@10")
    tuned_on = {rows[key] for key in rows if key.isdigit() and int(key) % 4 == 1}
    for name, part in (
        ("tuned on", wanted.keys() & tuned_on),
        ("others", wanted.keys() - tuned_on),
    ):
        found, right = [shelves[seed][:SHELF] for seed in part], [wanted[seed] for seed in part]
        row(name, len(part), figure(ranking_measures(found, right, np.ones(model.size))))
