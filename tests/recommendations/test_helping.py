"""When a worker helps with another's build, on a real Redis."""

import threading

import numpy as np
import pytest

from bookstore.core import redis
from bookstore.core.models import Job
from recommendations.engine.blocks import SHAREABLE
from recommendations.sharing import helping, leading, scratch
from recommendations.sharing.board import RELEASE, Board
from tests.servers import Redis

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def help_with_three_blocks(settings, monkeypatch):
    """Gives the blocks that were computed. `after_each` runs as part of each."""

    def run(after_each=lambda: None, release=RELEASE):
        board, computed = Board("test"), []

        def work(given, number):
            computed.append(number)
            after_each()
            if number == 2:
                board.close()
            return given

        monkeypatch.setitem(SHAREABLE, "work", work)
        batch = scratch.save("test", {"ones": np.ones(3)})
        board.list_blocks(batch, [0, 1, 2])
        board.show_offers({batch: "work"})
        helping.help_with("test", release)
        return computed

    with Redis() as server:
        settings.REDIS_URL, settings.BUILD_THREADS = server.url, 1
        monkeypatch.setattr(redis, "_next_try", 0)
        monkeypatch.setattr(helping, "shutting_down", threading.Event())
        yield run
    scratch.delete_all("test")


def test_a_helper_stays_to_the_end_whatever_the_quick_queue_holds(help_with_three_blocks):
    assert help_with_three_blocks(lambda: Job.objects.create(queue=Job.Queue.QUICK)) == [0, 1, 2]


def test_a_helper_makes_way_for_a_waiting_import(help_with_three_blocks):
    assert help_with_three_blocks(lambda: Job.objects.create(queue=Job.Queue.HEAVY)) == [0]


def test_a_helper_leaves_when_its_worker_is_told_to_stop(help_with_three_blocks):
    assert help_with_three_blocks(helping.shutting_down.set) == [0]


def test_a_worker_takes_one_invitation_at_a_time(help_with_three_blocks):
    returned = []

    def invite_again():
        before = len(returned)
        helping.help_with("test", RELEASE)
        returned.append(before)

    help_with_three_blocks(invite_again)
    assert returned == [0, 1, 2]  # None of them ran inside another.


def test_a_worker_of_another_release_does_not_help(help_with_three_blocks):
    assert help_with_three_blocks(release="another") == []


def test_a_worker_that_leads_a_build_does_not_help(help_with_three_blocks):
    with leading.sharing_blocks():
        assert help_with_three_blocks() == []
