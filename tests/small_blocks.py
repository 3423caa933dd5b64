"""Settings under which a tiny shop is built as a large one is."""

from recommendations.engine.learn import ease, products, sequences

SMALL_BLOCKS = [
    (products, "DENSE_CELLS", 0),
    (products, "FEW_ENTRIES", 0),
    (products, "TILE_COLUMNS", 50),
    (products, "BLOCK_COST", 300_000),
    (sequences, "PAIRS_IN_A_BLOCK", 100_000),
    (sequences, "APPEARANCES_AT_ONCE", 100),
    (ease, "CORE", 30),
    (ease, "GROWTH", 10),
    (ease, "BLOCK", 80),
]


def use_small_blocks(set_attribute=setattr):
    for module, name, value in SMALL_BLOCKS:
        set_attribute(module, name, value)
