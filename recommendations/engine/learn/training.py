"""Fit the ranker with a listwise softmax loss and Adam, in NumPy."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..blocks import start_here
from ..hybrid.features import DEFAULT_WEIGHTS
from ..hybrid.ranker import Ranker
from ..tables import Array
from .examples import Example

FEWEST_EXAMPLES, ENOUGH_EXAMPLES = 150, 28_000
HIDDEN = (64, 32)
NETWORKS = 2
MOST_EPOCHS = 12
MOST_EXAMPLES_SEEN = 210_000  # Over all epochs.
SMALLEST_BATCH, STEPS_AN_EPOCH = 16, 900
RATE = 0.004
PRIOR_EXAMPLES = 2000  # With this many, the pull back toward the defaults is 1; with more, less.
AVERAGED_SHARE = 0.07  # Of the steps.


def stacked(examples: Sequence[Example]) -> tuple[Array, Array, Array]:
    """Features, targets, and offsets: the log of how many books each entry stands for."""
    length = max(len(example.gains) for example in examples)
    features = np.zeros((len(examples), length, len(DEFAULT_WEIGHTS)), np.float32)
    targets = np.zeros(features.shape[:2], np.float32)
    offsets = np.full(features.shape[:2], -1e4, np.float32)
    for row, example in enumerate(examples):
        count = len(example.gains)
        features[row, :count], features[row, count:] = example.features, example.features[-1]
        targets[row, :count] = example.gains / np.sqrt(example.gains.sum())
        offsets[row, :count] = np.log(example.stands_for)
    return features, targets, offsets


def gradients(ranker: Ranker, features: Array, targets: Array, offsets: Array) -> list[Array]:
    """Of the mean cross-entropy between each list's targets and the softmax of its scores."""
    inputs = features.reshape(-1, features.shape[2])
    first, second, scores = ranker.forward(inputs)
    scores = scores.reshape(targets.shape) + offsets
    odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    expected = odds * (targets.sum(axis=1) / odds.sum(axis=1))[:, None]
    errors = ((expected - targets) / len(targets)).ravel()
    at_second = np.outer(errors, ranker.output) * (second > 0)
    at_first = (at_second @ ranker.second.T) * (first > 0)
    ones = np.ones_like(errors)
    return [
        errors @ inputs,
        inputs.T @ at_first,
        ones @ at_first,
        first.T @ at_second,
        ones @ at_second,
        errors @ second,
    ]


def _descend(
    examples: Sequence[Example], mean: Array, scale: Array, prior: Array, seed: int
) -> Ranker:
    """AdamW that decays toward the prior. The answer is a running average of the late steps."""
    random = np.random.default_rng(seed)

    def layer(inputs: int, outputs: int) -> list[Array]:
        weights = random.normal(0, 0.5 / inputs**0.5, (inputs, outputs))
        return [weights.astype(np.float32), np.zeros(outputs, np.float32)]

    output = np.zeros(HIDDEN[1], np.float32)
    parts = [prior.copy(), *layer(len(prior), HIDDEN[0]), *layer(*HIDDEN), output]
    anchors = [prior, *map(np.zeros_like, parts[1:])]
    averages, momenta, variances = ([np.zeros_like(part) for part in parts] for _ in range(3))
    count = len(examples)
    pull, steps = (PRIOR_EXAMPLES / count) ** 1.5, min(count // SMALLEST_BATCH, STEPS_AN_EPOCH)
    batches = [
        batch
        for _ in range(min(MOST_EXAMPLES_SEEN // count, MOST_EPOCHS))
        for batch in np.array_split(random.permutation(count), steps)
    ]
    for step, batch in enumerate(batches, 1):
        rate = RATE * min(1, 2 * (1 - step / len(batches)) + 0.05)
        features, targets, offsets = stacked([examples[number] for number in batch])
        features -= mean
        features *= scale
        by_part = gradients(Ranker(*parts), features, targets, offsets)
        for part, gradient, momentum, variance, anchor, average in zip(
            parts, by_part, momenta, variances, anchors, averages, strict=True
        ):
            momentum += 0.1 * (gradient - momentum)
            variance += 0.01 * (gradient**2 - variance)
            move = momentum / (np.sqrt(variance / (1 - 0.99**step)) + 1e-6)
            part -= rate * (move + pull * (part - anchor))
            average += (part - average) / min(step, max(AVERAGED_SHARE * len(batches), 1))
    return Ranker(*averages)


def fit(examples: Sequence[Example]) -> Ranker:
    """Start from the default weights, and move from them only as far as the examples insist."""
    if len(examples) < FEWEST_EXAMPLES:
        return Ranker.default()
    sample = [example.features for example in examples[:: max(len(examples) // 500, 1)]]
    features = np.concatenate(sample, dtype=float)
    mean, spread = features.mean(axis=0).astype(np.float32), features.std(axis=0)
    # An input that never varied here, such as trending in an undated shop, keeps its default.
    varies = spread > 1e-3
    scale = np.where(varies, 1 / np.maximum(spread, 0.02), 0).astype(np.float32)
    prior = np.divide(DEFAULT_WEIGHTS, scale, out=np.zeros_like(scale), where=varies)
    fitted = Ranker.mean_of(
        start_here(lambda seed: _descend(examples, mean, scale, prior, seed), range(NETWORKS))()
    )
    # Fold the standardisation into the weights, so that serving needs none.
    first = fitted.first * scale[:, None]
    return replace(
        fitted,
        linear=np.where(varies, fitted.linear * scale, DEFAULT_WEIGHTS),
        first=first,
        first_bias=fitted.first_bias - mean @ first,
    )
