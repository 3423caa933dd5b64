"""Scripts in which spaces do not mark words. Search and the engine both use this: no Django."""

import re

# Thai, Lao, Burmese, Khmer, kana and Han. Hangul has spaces, but glues particles to its words.
UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff]"
)
UNSPACED_RUN = re.compile(f"{UNSPACED}+")


def character_pairs(run: str) -> list[str]:
    """Overlapping pairs stand in for the words of a run. A lone character has none."""
    return [run[start : start + 2] for start in range(len(run) - 1)]
