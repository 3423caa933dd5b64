import copy
import errno
import os
import shutil
import threading
from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.core.files.storage import FileSystemStorage, storages
from django.core.management import call_command

from bookstore.core.errors import Refusal
from bookstore.core.jobs import jobs_of
from bookstore.core.models import Revision
from recommendations import building, live, store
from recommendations.building import add_new_books, rebuild_model
from recommendations.live import live_model
from recommendations.models import LiveModel, ModelVersion
from recommendations.publishing import publish, release_hold, return_to_previous, stored_paths
from recommendations.schedule import queue_what_is_due
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from tests.factories import make_book, make_reader, rate
from tests.servers import wait_until
from tests.shops import build_model, make_small_shop

pytestmark = pytest.mark.django_db


@pytest.fixture
def shop(settings, tmp_path):
    settings.EMBEDDED_BROKER = tmp_path  # Health looks for it.
    shutil.rmtree(storages["models"].location, ignore_errors=True)
    return make_small_shop()


@pytest.fixture
def tick(run_queued_jobs):
    """What beat and a worker do, long after the last build."""

    def run():
        long_ago = LiveModel.load().version.created_at - timedelta(hours=1)
        jobs_of(rebuild_model).update(started_at=long_ago, finished_at=long_ago)
        queue_what_is_due()
        run_queued_jobs()

    return run


def live_id():
    return LiveModel.load().version_id


def stored_files():
    return set(storages["models"].listdir("")[1])


def damage(version, how, settings):
    shutil.rmtree(settings.DATA_DIR / "model-copies", ignore_errors=True)
    file = Path(storages["models"].path(version.arrays["book_ids"]["path"]))
    if how == "truncated":
        file.write_bytes(file.read_bytes()[:-8])
    elif how == "missing":
        file.unlink()
    else:
        ModelVersion.objects.filter(pk=version.pk).update(format=version.format + 1)
    Revision.bump(Revision.Topic.MODEL)


def test_only_changed_data_leads_to_a_rebuild(shop, tick):
    first = live_id()
    tick()
    assert live_id() == first
    rate(make_reader(), shop.fantasy[0])
    tick()
    assert live_id() > first


def test_a_large_shop_gets_shelves_first_and_its_ranker_next(shop, tick, monkeypatch):
    monkeypatch.setattr(building, "SLOW_TO_FIT_FROM", 1)
    LiveModel.objects.all().delete()
    call_command("rebuild", routine=True)
    assert "learn_ranking=False" in LiveModel.load().version.options
    tick()
    second = LiveModel.load().version
    assert "learn_ranking=True" in second.options
    tick()
    assert live_id() == second.pk


def test_a_busy_shop_rests_between_rebuilds(shop):
    last = jobs_of(rebuild_model).get()
    jobs_of(rebuild_model).update(started_at=last.finished_at - timedelta(seconds=30))
    rate(make_reader(), shop.fantasy[0])
    queue_what_is_due()
    assert jobs_of(rebuild_model).count() == 1


def test_the_rest_does_not_count_the_time_that_the_ranker_took(shop):
    last = jobs_of(rebuild_model).get()
    assert 0 < last.result["ranker_seconds"] < last.result["seconds"]
    finished = last.finished_at - timedelta(seconds=10)
    jobs_of(rebuild_model).update(
        started_at=finished - timedelta(seconds=30),
        finished_at=finished,
        result=last.result | {"ranker_seconds": 29},
    )
    rate(make_reader(), shop.fantasy[0])
    queue_what_is_due()
    assert jobs_of(rebuild_model).count() == 2


def test_a_new_book_is_recommended_without_a_rebuild(shop, run_queued_jobs):
    last = jobs_of(rebuild_model).get()
    jobs_of(rebuild_model).update(started_at=last.finished_at - timedelta(seconds=30))
    new = make_book("Dragon Again", genres=["Fantasy"], keywords=["magic", "dragons"])
    queue_what_is_due()
    run_queued_jobs()
    assert (jobs_of(add_new_books).get().result, jobs_of(rebuild_model).count()) == (
        {"added": 1},
        1,
    )
    similar = Shelves(Viewer.visitor()).get(ShelfKey(ShelfKind.SIMILAR, new.pk), 5)
    assert {item.book.genre_slug for item in similar.items} == {"fantasy"}
    for_you = Shelves(Viewer.of_reader(shop.fantasy_fans[0])).get(ShelfKey(ShelfKind.FOR_YOU), 12)
    assert new.pk in [item.book.id for item in for_you.items]


def test_a_model_of_older_data_never_replaces_a_newer_one(shop):
    newer = LiveModel.load().version
    slow = copy.copy(newer)
    slow.pk, slow.data_as_of = None, newer.data_as_of - timedelta(seconds=1)
    assert not publish(slow)
    assert live_model().version == newer.pk


def test_the_previous_model_stays_until_it_is_released(shop, tick):
    first = live_id()
    second = build_model()["version"]
    return_to_previous()
    rate(make_reader(), shop.fantasy[0])
    tick()
    with pytest.raises(Refusal, match="until it is released"):
        build_model()
    assert live_model().version == first
    release_hold()
    tick()
    assert live_model().version > second


def test_rebuilding_keeps_the_files_of_two_models_and_no_more(shop):
    for _ in range(3):
        build_model()
    assert ModelVersion.objects.count() == 2
    assert stored_files() == stored_paths()


@pytest.mark.parametrize("how", ["truncated", "missing", "unknown format"])
def test_a_damaged_model_gives_way_to_the_previous_and_is_rebuilt(shop, tick, settings, how):
    first = live_id()
    second = ModelVersion.objects.get(pk=build_model()["version"])
    damage(second, how, settings)
    assert live_model().version == first
    assert LiveModel.load().version.fault
    tick()
    assert live_model().version > second.pk


def test_a_held_model_that_cannot_serve_is_let_go_and_rebuilt(shop, tick, settings):
    second = build_model()["version"]
    return_to_previous()
    damage(LiveModel.load().version, "unknown format", settings)
    tick()
    assert live_model().version > second


def test_a_host_that_can_open_no_model_does_not_keep_the_workers_building(shop):
    last = jobs_of(rebuild_model).get()
    jobs_of(rebuild_model).update(started_at=last.finished_at - timedelta(seconds=30))
    ModelVersion.objects.update(fault="No space left on device")
    queue_what_is_due()
    assert jobs_of(rebuild_model).count() == 1


def test_tidying_up_never_deletes_a_copy_that_is_being_opened(shop, monkeypatch):
    is_whole, tidier = (
        store._is_whole,
        threading.Thread(target=store.keep_only_local_copies, args=[[]]),
    )

    def check_while_another_tidies(path, stored):
        whole = is_whole(path, stored)
        tidier.start()
        tidier.join(0.1)
        return whole

    monkeypatch.setattr(store, "_is_whole", check_while_another_tidies)
    version = LiveModel.load().version
    assert len(store.open_arrays({"ids": version.arrays["book_ids"]})["ids"]) == version.books
    tidier.join()


def test_only_the_first_request_waits_for_storage_that_hangs(shop, monkeypatch):
    answered, waits, wait = threading.Event(), [], live.wait
    monkeypatch.setattr(live, "FIRST_MODEL_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(live, "_open_first_usable", lambda versions: answered.wait(10))
    monkeypatch.setattr(live, "wait", lambda work, limit: waits.append(limit) or wait(work, limit))
    holder = live._Holder()
    assert [holder.get(patient=False) for _ in range(2)] == [None, None]
    answered.set()
    assert waits[1] == 0


def test_with_no_usable_model_the_popular_shelf_still_serves(shop, settings):
    damage(LiveModel.load().version, "missing", settings)
    [popular] = Shelves(Viewer.visitor()).home()
    assert (popular.model_version, len(popular.items)) == (None, 12)


def test_a_disk_that_fills_while_publishing_leaves_the_old_model(shop, monkeypatch):
    first, files, save = live_id(), stored_files(), FileSystemStorage._save

    def save_until_full(storage, name, content):
        save(storage, name, content)
        if name.endswith("-5.npy"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return name

    monkeypatch.setattr(FileSystemStorage, "_save", save_until_full)
    with pytest.raises(Refusal, match="No space left"):
        build_model()
    assert (live_model().version, stored_files()) == (first, files)


@pytest.mark.parametrize("error", [TimeoutError("timed out"), OSError(errno.ENOSPC, "No space")])
def test_storage_that_is_away_is_not_damage(shop, tick, client, settings, monkeypatch, error):
    first = live_id()
    build_model()
    return_to_previous()
    shutil.rmtree(settings.DATA_DIR / "model-copies")
    monkeypatch.setattr(live, "_holder", live._Holder())
    monkeypatch.setattr(live, "SECONDS_BETWEEN_TRIES", 0)
    with monkeypatch.context() as outage:
        outage.setattr(FileSystemStorage, "_open", Mock(side_effect=error))
        assert live_model(patient=True) is None
        tick()
        assert not ModelVersion.objects.exclude(fault="").exists()
        assert LiveModel.load().held
        assert client.get("/health/ready/").json()["model"] == "unreachable"
        live_model(patient=True)
    assert live_model(patient=True).version == first


def overwrite_the_arrays_in(files, *, leave_no_trace):
    for file in files:
        before = file.stat()
        with file.open("r+b") as content:
            content.seek(128)
            content.write(b"\x7f" * (before.st_size - 128))
        if leave_no_trace:
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("noticed_by", "stored_too"),
    [("a look", False), ("a look", True), ("a digest", False), ("a failure", True)],
)
def test_a_model_damaged_while_it_serves_is_fetched_again_or_rebuilt(
    shop, tick, client, settings, monkeypatch, noticed_by, stored_too
):
    monkeypatch.setattr(live, "_holder", live._Holder())
    monkeypatch.setattr(live, "SECONDS_BETWEEN_LOOKS", 0)
    client.raise_request_exception = False
    first, shelf = LiveModel.load().version, f"/api/v1/books/{shop.fantasy[0].public_id}/similar/"
    before = client.get(shelf).json()
    # With its ids whole, the model follows its other arrays out of bounds.
    spared = {first.arrays["book_ids"]["digest"]} if noticed_by == "a failure" else set()
    folders = ["model-copies", "models"][: 1 + stored_too]
    files = [file for name in folders for file in (settings.DATA_DIR / name).glob("*.npy")]
    overwrite_the_arrays_in(
        (file for file in files if file.stem not in spared), leave_no_trace=noticed_by != "a look"
    )
    if noticed_by == "a digest":
        with monkeypatch.context() as later:
            later.setattr(live, "SECONDS_BETWEEN_DIGESTS", 0)
            wait_until(lambda: live_model() and live._holder.models_dropped, "the check")
    after = client.get(shelf, {"limit": 10}).json()  # Not the answer that was kept.
    assert client.get("/health/ready/").json()["model"] == ("damaged" if stored_too else "ok")
    if stored_too:
        assert (after["model_version"], bool(after["results"])) == (None, True)
        tick()
        assert live_model().version > first.pk
    else:
        assert after["results"] == before["results"]
