import threading
import time

import numpy as np
import pytest
from scipy import sparse

from recommendations.engine.blocks import Threads, computing_on, start_here
from recommendations.engine.build import build
from recommendations.engine.learn import ease, products, sequences
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.sorting import locate_many, order_by
from recommendations.engine.tables import locate
from tests.engine.shops import genre_shop
from tests.small_blocks import use_small_blocks


@pytest.fixture
def small_blocks(monkeypatch):
    use_small_blocks(monkeypatch.setattr)


@pytest.mark.parametrize("threads", [1, 3])
def test_work_runs_in_as_many_threads_as_it_is_given(threads):
    together = threading.Barrier(threads, timeout=30)

    def meet(_):
        together.wait()
        return threading.get_ident()

    with computing_on(Threads(threads)):
        assert len(set(start_here(meet, range(4 * threads))())) == threads


@pytest.mark.parametrize("threads", [1, 2])
def test_blocks_that_fill_the_pool_may_start_blocks_of_their_own(threads):
    with computing_on(Threads(threads)):
        found = start_here(lambda tens: start_here(tens.__add__, range(3))(), [10, 20, 30])()
    assert found == [[10, 11, 12], [20, 21, 22], [30, 31, 32]]


def test_a_block_that_fails_fails_its_batch():
    with pytest.raises(ZeroDivisionError), computing_on(Threads(3)):
        start_here(lambda number: 1 / (number - 5), range(50))()


def test_leaving_drops_the_blocks_that_have_not_begun():
    computed = []
    with computing_on(Threads(2)):
        start_here(lambda number: computed.append(time.sleep(0.05)), range(500))
    assert len(computed) < 500


def test_the_number_of_threads_changes_nothing_in_a_model(small_blocks):
    shop, models = genre_shop(), []
    for threads in (1, 4):
        with computing_on(Threads(threads)):
            arrays = build(shop.data, shop.options)
        models.append({name: array.tobytes() for name, array in arrays.items()})
    assert models[0] == models[1]


def test_small_compiled_blocks_find_the_neighbours_that_one_piece_does(request):
    shop = genre_shop()
    request.getfixturevalue("small_blocks")
    arrays = build(shop.data, shop.options)
    for name in ("similar", "readers", "content", "nearby", "after"):
        weights = f"{name}_link_weights"
        assert arrays[weights].any()
        np.testing.assert_allclose(arrays[weights], shop.arrays[weights], atol=1e-5)


def test_nearby_books_are_counted_within_each_history_only(small_blocks):
    data, window = Dataset.of(genre_shop().snapshot), sequences.Window(2, 3, fading=2)
    expected = np.zeros((data.size, data.size))
    for owner in range(len(data.histories)):
        for place, book in enumerate(history := data.histories[owner]):
            for step in (-2, -1, 1, 2, 3):
                if 0 <= place + step < len(history):
                    weight = np.exp(-abs(step) / 2) * (0.5 if step < 0 else 1)
                    expected[book, history[place + step]] += weight
    readers = np.bincount(data.books.books, minlength=data.size) + sequences.SHRINKAGE
    expected *= np.outer(readers**-sequences.OWN_POWER, readers**-sequences.OTHER_POWER)
    rows = np.arange(data.size)
    found = sequences.books_within(data, window, 40)().between(rows, rows)
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_the_compiled_gram_matrix_solves_ease_as_scipys_does(monkeypatch):
    matrix = sparse.random_array((60, 400), density=0.2, format="csr", rng=0, dtype=np.float32)
    expected = ease.solve(matrix, np.arange(60)[::-1], 25, 10)
    monkeypatch.setattr(products, "FEW_ENTRIES", 0)
    found = ease.solve(matrix, np.arange(60)[::-1], 25, 10)
    np.testing.assert_allclose(found.weights, expected.weights, atol=1e-6)
    np.testing.assert_array_equal(found.rows, expected.rows)


def test_a_large_sort_agrees_with_numpys():
    random = np.random.default_rng(0)
    keys = [
        random.choice(values, 20_000)
        for values in ([-7, 0, 3], [-np.inf, 0.5, 2e9], [4], [-(2**62), 1, 2**62], range(200))
    ]
    keys.append(random.integers(-128, 128, 20_000, np.int8))
    np.testing.assert_array_equal(order_by(*keys), np.lexsort(keys[::-1]))
    few_to_a_group = [random.integers(9000, size=20_000), *keys]
    np.testing.assert_array_equal(order_by(*few_to_a_group), np.lexsort(few_to_a_group[::-1]))


def test_a_large_look_up_agrees_with_a_search():
    ids, wanted = np.array([5, 6, 9, 40]), np.random.default_rng(0).integers(-50, 90, 20_000)
    np.testing.assert_array_equal(locate_many(ids, wanted), locate(ids, wanted))
