import threading

import numpy as np
import pytest
from scipy import sparse

from recommendations.engine.blocks import Crew, start
from recommendations.engine.build import build
from recommendations.engine.learn import ease, products, sequences
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.sorting import locate_many, order_by
from recommendations.engine.tables import locate
from recommendations.engine.threads import in_parallel
from tests.engine.shops import genre_shop
from tests.servers import wait_until
from tests.small_blocks import SMALL_BLOCKS


@pytest.fixture
def small_blocks(monkeypatch):
    for module, name, value in SMALL_BLOCKS:
        monkeypatch.setattr(module, name, value)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_crew_works_in_as_many_threads_as_it_is_given_the_callers_among_them(threads):
    together = threading.Barrier(threads, timeout=30)

    def meet(_):
        together.wait()
        return threading.get_ident()

    with Crew(threads):
        seen = set(in_parallel(meet, range(4 * threads)))
    assert len(seen) == threads
    assert threading.get_ident() in seen


@pytest.mark.parametrize("threads", [1, 3])
def test_a_block_may_start_blocks_of_its_own(threads):
    with Crew(threads):
        found = in_parallel(lambda tens: in_parallel(lambda n: tens + n, range(3)), [10, 20, 30])
    assert found == [[10, 11, 12], [20, 21, 22], [30, 31, 32]]


def test_blocks_that_were_claimed_elsewhere_and_never_came_back_are_computed_here():
    with Crew(1) as crew:
        pending, claimed = start(lambda _, number: f"own {number}", {}, 3), []
        [batch] = crew.open_batches()
        crew.hand_over(batch, claimed.extend, lambda: None)
        assert claimed == [0, 1, 2]
        assert crew.deliver(batch, 1, "first")
        assert not crew.deliver(batch, 1, "second")
        assert pending() == ["own 0", "first", "own 2"]
        assert not crew.deliver(batch, 0, "late")


def test_a_block_that_fails_fails_its_batch():
    with pytest.raises(ZeroDivisionError), Crew(3):
        in_parallel(lambda number: 1 / (number - 5), range(50))


def test_an_error_in_the_caller_stops_a_thread_that_is_deep_in_blocks_of_its_own():
    begun, computed = threading.Event(), []

    def inner(number):
        begun.set()
        computed.append(number)
        wait_until(lambda: crew._has_left, "the caller to leave")

    def fail_meanwhile():
        start(lambda *_: in_parallel(inner, range(50)), {}, 2)
        begun.wait(30)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Crew(2) as crew:
        fail_meanwhile()
    assert computed == [0]


def test_the_number_of_threads_changes_nothing_in_a_model(small_blocks):
    shop, models = genre_shop(), []
    for threads in (1, 4):
        with Crew(threads):
            arrays = build(shop.snapshot, shop.options)
        models.append({name: array.tobytes() for name, array in arrays.items()})
    assert models[0] == models[1]


def test_small_compiled_blocks_find_the_neighbours_that_one_piece_does(request):
    shop = genre_shop()
    request.getfixturevalue("small_blocks")
    arrays = build(shop.snapshot, shop.options)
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
