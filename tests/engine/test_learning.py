from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from recommendations.engine.build import build
from recommendations.engine.evaluation import splits
from recommendations.engine.evaluation.trials import measure, trials_of
from recommendations.engine.hybrid.features import NAMES
from recommendations.engine.hybrid.ranker import PARTS, Ranker
from recommendations.engine.learn import ease, products, training
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.model import Model
from recommendations.engine.options import Options
from tests.engine.shops import Book, Shop, genre_shop, ids, simulated


def test_learned_weights_beat_the_defaults_where_order_matters():
    split = splits.by_reader(
        Shop(*simulated(500, walk=True), Options(learn_ranking=False)).snapshot
    )
    arrays, trials = build(Dataset.of(split.past), Options()), trials_of(split, 200)
    learned = measure(Model(arrays), trials, "hybrid")["ndcg"]
    assert learned > measure(Model(arrays | Ranker.default().saved()), trials, "hybrid")["ndcg"]


def test_a_small_shop_keeps_the_default_weights():
    assert not Ranker.load(genre_shop().arrays).learned
    assert Ranker.load(genre_shop(learned=True).arrays).learned


def test_a_routine_rebuild_keeps_the_ranker_until_the_shop_has_changed_much():
    shop = genre_shop(learned=True)

    def first_layer(events):
        some = shop.snapshot.activity.where(np.arange(events))
        data = Dataset.of(replace(shop.snapshot, activity=some))
        arrays = build(data, shop.options, previous=shop.arrays)
        return arrays["ranker_first"]

    assert np.array_equal(first_layer(4500), shop.arrays["ranker_first"])
    assert not np.array_equal(first_layer(2400), shop.arrays["ranker_first"])


def random_ranker(random):
    shapes = (len(NAMES), (len(NAMES), 4), 4, (4, 3), 3, 3)
    return Ranker(*(random.normal(0, 0.3, shape) for shape in shapes))


def test_merged_networks_give_their_mean_score():
    random = np.random.default_rng(0)
    first, second = random_ranker(random), random_ranker(random)
    features = random.normal(size=(9, len(NAMES)))
    expected = (first(features) + second(features)) / 2
    assert Ranker.mean_of([first, second])(features) == pytest.approx(expected)


def test_the_rankers_gradients_match_its_loss():
    random = np.random.default_rng(0)
    ranker = random_ranker(random)
    features, targets = random.normal(size=(2, 5, len(NAMES))), random.random((2, 5))

    def loss():
        scores = ranker(features)
        return (targets * (np.log(np.exp(scores).sum(1, keepdims=True)) - scores)).sum() / 2

    gradients = training.gradients(ranker, features, targets, np.zeros((2, 5)))
    for part, gradient in zip(PARTS, gradients, strict=True):
        before, nudge = loss(), random.normal(0, 1e-7, gradient.shape)
        getattr(ranker, part)[...] += nudge
        assert loss() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)


@pytest.mark.parametrize("density", [0.03, 0.3])
@pytest.mark.parametrize("lowest", [0, -1])
def test_the_compiled_product_agrees_with_scipy(monkeypatch, lowest, density):
    matrix = sparse.random_array((700, 90), density=density, format="csr", rng=0, dtype=np.float32)
    matrix.data += lowest * 0.3
    expected = products.top_products(matrix, matrix.T.tocsr(), 15)()
    monkeypatch.setattr(products, "DENSE_CELLS", 0)
    monkeypatch.setattr(products, "TILE_COLUMNS", 300)
    found = products.top_products(matrix, matrix.T.tocsr(), 15)()
    np.testing.assert_allclose(found.weights, expected.weights, atol=1e-5)
    assert (found.rows == expected.rows).mean() > 0.999


def test_ease_in_blocks_matches_the_closed_form(monkeypatch):
    shop = genre_shop()
    data = Dataset.of(shop.snapshot)
    matrix = data.matrix(np.ones(len(data.books)))
    precision = np.linalg.inv((matrix.T @ matrix).toarray() + ease.RIDGE * np.eye(160))
    expected = (-precision / precision.diagonal()).clip(0)
    for name, value in {"POPULARITY_SCALING": 0, "CORE": 20, "GROWTH": 5, "BLOCK": 100}.items():
        monkeypatch.setattr(ease, name, value)
    links, rows = (
        ease.ease_weights(matrix.T.tocsr(), products.links_matrix(shop.model.similar), 50),
        np.arange(160),
    )
    np.testing.assert_allclose(links.between(rows, rows), expected, atol=1e-3)


@pytest.mark.parametrize("value", [2.0**30, np.nan])
def test_ease_fails_rather_than_give_weights_from_a_matrix_that_it_could_not_invert(value):
    # Beside such numbers the ridge is lost in rounding, and two equal books are singular.
    twins = sparse.csr_array(np.full((2, 4), value, np.float32))
    with pytest.raises(np.linalg.LinAlgError, match="EASE"):
        ease.solve(twins, np.arange(2), 2, 1)


@pytest.mark.parametrize(
    "texts",
    [
        (
            "A dragon guards the castle",
            "Bread from a village oven",
            "The last of the DRAGON riders",
        ),
        ("Волшебник из города", "Рецепты пирогов", "Сказка о волшебниках"),
        ("少年在魔法学校的冒险", "家常菜谱大全", "她学会了魔法"),
        ("ドラゴンと少年", "京都の料理", "最後のドラゴン"),
        ("कहानी किताब", "भारतीय भोजन", "पुरानी कहानी"),
        ("رحلة الصحراء", "فن الطبخ", "أسرار الصحراء"),
    ],
)
def test_descriptions_are_compared_in_any_script(texts):
    shop = Shop(Book(key, description=text) for key, text in enumerate(texts, 1))
    assert ids(shop.visitor().similar(1, "content", 5)) == [3]
