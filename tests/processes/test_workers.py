import shutil

from benchmarks.generated import Size, write_shop
from tests.servers import wait_until

RUNNING = "core_job WHERE state = 'running'"
CONFIRM_UPLOAD = """
from bookstore.core.jobs import enqueue
from bookstore.staff.importing.jobs import apply_upload
enqueue(apply_upload, {"kind": "ratings", "name": "ratings.csv", "options": {}})
"""


def test_a_rating_leads_to_a_newly_published_model(shop):
    shop.stock()
    shop.serve()
    first, events = shop.model_version(), shop.count("readers_rating")
    assert shop.rate("newcomer", 7).ok
    wait_until(lambda: shop.model_version() > first, "a worker to publish a model")
    assert shop.query("SELECT MAX(events) FROM recommendations_modelversion") == [(events + 1,)]
    assert shop.get("/health/ready/").json()["status"] == "ok"
    assert "Traceback" not in shop.log()


def test_a_rebuild_whose_worker_is_killed_is_picked_up_while_the_old_model_serves(embedded):
    embedded.stock()
    embedded.serve("web", "beat")
    worker, first = embedded.serve("worker"), embedded.model_version()
    embedded.rate("newcomer", 7)
    wait_until(lambda: embedded.count(RUNNING), "the rebuild to start")
    embedded.kill(worker)
    assert embedded.model_version() == first
    embedded.serve("worker")
    wait_until(lambda: embedded.model_version() > first, "the rebuild to be picked up")
    assert embedded.query("SELECT state, attempt FROM core_job ORDER BY id")[-1] == ("done", 2)


def test_an_import_whose_worker_is_killed_is_finished_with_the_same_result(embedded):
    books, ratings = write_shop(embedded.folder, Size(500, 2000, 150_000), seed=2)
    embedded.run("import_books", books)
    uploads = embedded.folder / "data" / "uploads"
    uploads.mkdir()
    shutil.copy(ratings, uploads)
    embedded.run("shell", "--command", CONFIRM_UPLOAD)
    worker = embedded.serve("worker")
    wait_until(lambda: embedded.count("readers_rating"), "the first batch")
    embedded.kill(worker)
    lines = ratings.read_text().split()[1:]
    assert embedded.count("readers_rating") < len(lines)
    embedded.serve("worker", "beat")
    wait_until(lambda: embedded.count("core_job WHERE attempt = 2 AND state = 'done'"), "the rest")
    stored = embedded.query(
        "SELECT r.external_id || ',' || b.public_id || ',' || CAST(stars AS INTEGER) "
        "FROM readers_rating JOIN readers_reader r ON r.id = reader_id "
        "JOIN catalog_book b ON b.id = book_id ORDER BY r.external_id, position"
    )
    assert [line for (line,) in stored] == sorted(lines, key=lambda line: line.split(",")[0])
    assert embedded.totals_are_right()


def test_two_rebuilds_at_once_leave_one_whole_model_of_the_newest_data(shop):
    shop.stock()
    rebuilds = [shop.launch("rebuild") for _ in range(2)]
    assert [rebuild.wait() for rebuild in rebuilds] == [0, 0]
    [(newest,)] = shop.query("SELECT id FROM recommendations_modelversion ORDER BY data_as_of")[-1:]
    assert shop.query("SELECT version_id FROM recommendations_livemodel") == [(newest,)]
    assert "1,000 recommendations" in shop.run("export_recommendations", "out.csv").stdout
    assert not shop.count("recommendations_modelversion WHERE fault <> ''")
