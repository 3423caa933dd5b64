"""One shop meets each fault in turn, because starting it takes longer than they do."""

from tests.servers import wait_until

SHELF = 10
# Past this limit a write fails as it does on a full disk. PostgreSQL is not under it.
# Python 3.11 would keep a .pyc that was cut short.
WITH_NO_ROOM = ("sh", "-c", 'ulimit -f 8 && exec env PYTHONDONTWRITEBYTECODE=1 "$@"', "sh")
TIDY_THE_CATALOGUE_AND_REBUILD_THRICE = """
from django.contrib.admin import site
from bookstore.catalog.models import Book
from bookstore.core.tasks import run_job
from bookstore.staff.merging.merges import merge_books
from recommendations.building import request_rebuild
deleted, merged, survivor = (Book.objects.get(public_id=book) for book in {books})
deleted.ratings.all().delete()
site.get_model_admin(Book).delete_model(None, deleted)
merge_books(loser=merged, survivor=survivor)
job = request_rebuild()
for _ in range(2):
    run_job.apply_async([job.pk], queue=job.queue)
"""


def for_you(shop):
    shelf = shop.api("GET", f"readers/1/recommendations/?limit={SHELF}").json()
    books = [result["book"]["id"] for result in shelf["results"]]
    assert len(books) == SHELF
    return shelf["model_version"], books


def test_shelves_stay_full_whatever_befalls_the_model(production):
    production.stock()
    web = production.serve("web")
    first, books = for_you(production)
    models = production.folder / "data" / "models"
    first_files = set(models.iterdir())

    # The disk fills while a model is being published.
    assert "File too large" in production.run("rebuild", check=False, under=WITH_NO_ROOM).stderr
    assert production.count("core_job WHERE state = 'failed' AND stage = 'Publishing'") == 1
    assert (for_you(production), set(models.iterdir())) == ((first, books), first_files)

    # Books are deleted and merged after the build.
    production.run("shell", "-c", TIDY_THE_CATALOGUE_AND_REBUILD_THRICE.format(books=books[:3]))
    version, left = for_you(production)
    assert (version, set(books[:2]) & set(left)) == (first, set())

    # The rebuild's message is delivered three times.
    worker = production.serve("worker")
    job = "core_job WHERE key = 'rebuild' AND state = 'done' AND attempt = 1"
    wait_until(lambda: production.count(job), "the rebuild")
    assert production.query("SELECT MAX(id) FROM recommendations_modelversion") == [(first + 1,)]

    # The new model is truncated before the web host has fetched it.
    for file in set(models.iterdir()) - first_files:
        file.write_bytes(file.read_bytes()[:-8])

    def staff_are_told():
        assert for_you(production) == (first, left)
        return production.get("/health/ready/").json()["model"] == "damaged"

    wait_until(staff_are_told, "the damage to be noticed")

    # A web host starts, and finds no model's files at all.
    production.kill(web)
    production.kill(worker)
    for file in (production.folder / "data").rglob("*.npy"):
        file.unlink()
    production.serve("web")
    assert for_you(production)[0] is None
    assert not production.count("recommendations_modelversion WHERE fault = ''")
