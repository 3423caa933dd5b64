"""The ranker: default linear weights, plus whatever a small network has learned to add."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..model import LAYOUT
from ..tables import Array, Arrays
from .features import DEFAULT_WEIGHTS, NAMES

# A stored model serves only code with the same arrays and the same features, in the same order.
FORMAT = zlib.crc32(repr((LAYOUT, NAMES)).encode()) >> 1
PARTS = ("linear", "first", "first_bias", "second", "second_bias", "output")


def _layer(inputs: Array, weights: Array, bias: Array) -> Array:
    outputs = inputs @ weights
    outputs += bias
    return np.maximum(outputs, np.zeros_like(bias), out=outputs)  # A row is faster than a plain 0.


@dataclass(frozen=True)
class Ranker:
    linear: Array  # (features,)
    first: Array  # (features, hidden)
    first_bias: Array
    second: Array  # (hidden, hidden)
    second_bias: Array
    output: Array

    @classmethod
    def default(cls, weights: Array = DEFAULT_WEIGHTS) -> Self:
        shapes = ((len(NAMES), 0), 0, (0, 0), 0, 0)
        return cls(weights, *(np.zeros(shape, np.float32) for shape in shapes))

    @classmethod
    def load(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(*(arrays[f"ranker_{part}"] for part in PARTS))

    @classmethod
    def mean_of(cls, rankers: Sequence[Self]) -> Self:
        """One wider network that gives the mean of these networks' scores."""
        parts = {part: [getattr(ranker, part) for ranker in rankers] for part in PARTS}
        seconds = np.einsum("ab,aij->aibj", np.eye(len(rankers), dtype=np.float32), parts["second"])
        return cls(
            np.mean(parts["linear"], axis=0),
            np.hstack(parts["first"]),
            np.hstack(parts["first_bias"]),
            seconds.reshape(len(rankers) * seconds.shape[1], -1),  # Block diagonal.
            np.hstack(parts["second_bias"]),
            np.hstack(parts["output"]) / len(rankers),
        )

    def saved(self) -> Arrays:
        return {f"ranker_{part}": getattr(self, part) for part in PARTS}

    @property
    def learned(self) -> bool:
        return bool(self.output.size)

    def forward(self, features: Array) -> tuple[Array, Array, Array]:
        """Both hidden layers and the scores, for (candidates, features)."""
        first = _layer(features, self.first, self.first_bias)
        second = _layer(first, self.second, self.second_bias)
        return first, second, features @ self.linear + second @ self.output

    def __call__(self, features: Array) -> Array:
        return self.forward(features)[2]
