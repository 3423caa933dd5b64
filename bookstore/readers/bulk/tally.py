from dataclasses import dataclass, field


@dataclass
class Tally:
    """What became of the rows of a bulk write."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    kept: int = 0  # Passed over for a newer one, or for the reader's own.
    new_readers: int = 0
    errors: dict[int, str] = field(default_factory=dict)  # By the row's index.
    buyers: set[str] = field(
        default_factory=set, compare=False
    )  # The readers who are given new sales.
    unlinked: int = 0  # Of the added sales.
