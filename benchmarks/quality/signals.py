"""What each signal adds: the ranker refitted on the same shortlists, with one more each time."""

from dataclasses import replace

import numpy as np

from benchmarks.quality.study import Study, figure, heading, row
from recommendations.engine.build import training_examples
from recommendations.engine.evaluation.trials import measure
from recommendations.engine.hybrid.features import NAMES
from recommendations.engine.hybrid.ranker import Ranker
from recommendations.engine.learn.training import fit
from recommendations.engine.model import Model
from recommendations.engine.options import Options
from recommendations.engine.stages import run_stages

STEPS = {
    "popularity and stars": ("popularity", "stars", "trending"),
    "+ EASE over the whole history": ("ease_lasting", "ease_back_lasting"),
    "+ EASE weighted by recency": ("ease_",),
    "+ books read nearby": ("nearby_", "after_"),
    "+ book vectors": ("vector_", "direction_"),
    "+ author and series": ("author_", "series_", "next_in", "in_series", "later_", "share_of"),
    "+ content, period and the rest": ("",),
}


def run(study: Study) -> None:
    def report(name: str, ranker: Ranker) -> None:
        row(name, figure(measure(Model(study.arrays | ranker.saved()), study.trials, "hybrid")))

    heading("signals", "NDCG@10")
    _, of_books = run_stages(study.data, Options())
    examples = training_examples(study.data, of_books, Options())
    seen = np.zeros(len(NAMES), bool)
    for name, prefixes in STEPS.items():
        seen |= [feature.startswith(prefixes) for feature in NAMES]
        ranker = fit([replace(example, features=example.features * seen) for example in examples])
        report(name, replace(ranker, linear=ranker.linear * seen))
    report("all, with the default weights", Ranker.default())
