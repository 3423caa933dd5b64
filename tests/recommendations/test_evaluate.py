import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from recommendations.engine.recommender import STRATEGIES
from recommendations.models import ModelVersion
from tests.shops import make_small_shop

pytestmark = pytest.mark.django_db


def evaluate(*options):
    output = StringIO()
    call_command("evaluate", *options, stdout=output)
    return output.getvalue()


def test_every_strategy_is_scored_and_nothing_is_published():
    make_small_shop(model=False)
    scores = json.loads(evaluate("--json"))["strategies"]
    assert set(scores) == set(STRATEGIES)
    assert scores["hybrid"]["ndcg"] > scores["popular"]["ndcg"]
    assert scores["hybrid"]["margins"]["rmse"] > 0
    assert scores["item"]["rmse"] > 0
    assert scores["popular"]["rmse"] is None
    assert not ModelVersion.objects.exists()


def test_the_table_shows_the_same_figures():
    make_small_shop(model=False)
    ndcg = json.loads(evaluate("--json", "--strategy", "item"))["strategies"]["item"]["ndcg"]
    [line] = [line for line in evaluate().splitlines() if line.split()[:1] == ["item"]]
    assert line.split()[1] == f"{ndcg:.3f}"


@pytest.mark.parametrize("options", [(), ("--split", "time"), ("--at", "2020-01-01")])
def test_an_empty_shop_is_told_what_it_takes(options):
    with pytest.raises(CommandError, match="too little to evaluate"):
        evaluate(*options)
