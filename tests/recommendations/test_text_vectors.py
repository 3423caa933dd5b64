"""With the real text model, which is fetched from the hub."""

import shutil
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import call_command
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.catalog.refresh import refresh_books
from bookstore.core.errors import Refusal
from bookstore.core.jobs import jobs_of, run_now
from bookstore.staff.dashboard.troubles import troubles
from recommendations.building import rebuild_model
from recommendations.models import LiveModel, TextVector
from recommendations.schedule import queue_what_is_due
from recommendations.snapshot import take_snapshot
from recommendations.text import vectors
from recommendations.text.encoder import Encoder
from recommendations.text.queries import embed_query
from tests.factories import make_book

pytestmark = pytest.mark.django_db

MINILM = "Xenova/all-MiniLM-L6-v2"
BLURBS = {
    "Red Dust": "Astronauts are stranded on Mars when their rocket fails.",
    "Crumb": "Recipes for sourdough loaves, buns and pastry.",
    "Der Leuchtturm": "Ein alter Wärter erzählt seiner Enkelin von Stürmen und Schiffbrüchen.",
}


@pytest.fixture
def books(settings):
    settings.TEXT_MODEL = MINILM
    return [make_book(title, description=blurb) for title, blurb in BLURBS.items()]


def embedded():
    return run_now(vectors.embed_books)["embedded"]


def edit(book, **fields):
    Book.objects.filter(pk=book.pk).update(**fields)
    refresh_books([book.pk])


def test_rebuild_embeds_first_and_a_query_finds_a_book_that_shares_no_word(books):
    call_command("rebuild")
    found = take_snapshot().books
    assert found.text_model == MINILM
    space, baking, german = found.text_vectors.astype(float)
    query = embed_query("voyage to another planet", MINILM)
    assert query @ space / np.linalg.norm(space) > query @ baking / np.linalg.norm(baking) + 0.2
    assert not german.any()
    assert embed_query("voyage to another planet", "another/model") is None


def test_a_text_is_embedded_once(books):
    assert embedded() == 3
    before = timezone.now()
    edit(books[0], year=1999)
    assert (embedded(), vectors.made_since(before)) == (0, False)
    make_book("Crumb", description=BLURBS["Crumb"])
    edit(books[0], description="A history of canals.")
    assert (embedded(), vectors.books_to_embed().count()) == (1, 0)
    books[1].delete()
    vectors.delete_orphans()
    assert TextVector.objects.count() == 3


def test_new_and_well_known_books_come_first_and_a_stopped_job_goes_on(books, monkeypatch):
    new = make_book("Just In", editions=[{"received_on": timezone.localdate()}])
    edit(books[1], copies_sold=9)
    monkeypatch.setattr(vectors, "BATCH", 1)

    def stop_halfway(stage, done):
        if done >= 0.5:
            raise Refusal("Stopped.")

    with pytest.raises(Refusal):
        run_now(vectors.embed_books, watcher=stop_halfway)
    assert set(TextVector.objects.values_list("pk", flat=True)) == {new.pk, books[1].pk}
    assert embedded() == 2


def test_workers_build_without_waiting_and_again_with_the_vectors(books, run_queued_jobs):
    for _ in range(3):
        long_ago = timezone.now() - timedelta(hours=1)
        jobs_of(rebuild_model).update(started_at=long_ago, finished_at=long_ago)
        queue_what_is_due()
        run_queued_jobs()
    second, first = jobs_of(rebuild_model)
    *checks, embedding = jobs_of(vectors.embed_books)
    assert first.pk < embedding.pk < second.pk
    # Inferring an audience stamps a book, whose text is then only checked.
    assert [job.result["embedded"] for job in (embedding, *checks)] == [3] + [0] * len(checks)


def test_a_folder_is_a_model_of_its_own(books, settings, tmp_path):
    embedded()
    [snapshot] = settings.TEXT_MODEL_CACHE.glob("models--Xenova--all-MiniLM-L6-v2/snapshots/*")
    settings.TEXT_MODEL = str(shutil.copytree(snapshot, tmp_path / "model"))
    assert take_snapshot().books.text_vectors.shape == (3, 0)
    assert embedded() == 3


def test_without_the_model_shelves_are_built_and_the_dashboard_says_why(
    books, settings, tmp_path, capsys, run_queued_jobs
):
    settings.TEXT_MODEL = str(tmp_path)
    call_command("rebuild")
    assert "words alone" in capsys.readouterr().err
    assert LiveModel.load().version.books == 3
    assert any("has no tokenizer.json" in trouble for trouble in troubles(LiveModel.load()))
    queue_what_is_due()
    assert jobs_of(vectors.embed_books).count() == 1  # It rests before it tries again.
    assert embed_query("space", settings.TEXT_MODEL) is None


@pytest.mark.parametrize(
    ("text", "readable"),
    [
        ("Middlemarch", True),
        ("Raskolnikov, a former student, walks the slums of Petersburg with an axe.", True),
        ("Une orpheline découvre les lettres que sa tante cachait dans le grenier.", False),
        ("Una niña descubre que su abuelo escondía un tesoro debajo del naranjo.", False),
        ("Старый смотритель маяка рассказывает внучке о бурях.", False),
        ("灯台守の老人が孫娘に嵐と難破船の話を聞かせる。", False),
        ("1984", False),
    ],
)
def test_an_english_model_leaves_other_languages_to_their_words(text, readable):
    assert Encoder(MINILM).can_read(text) == readable
