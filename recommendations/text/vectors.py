"""Books' text vectors: the job that makes them, and reading them for a build."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import cache
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from bookstore.catalog.descriptions import plain_text
from bookstore.catalog.models import Book, BookGenre
from bookstore.catalog.popularity import POPULARITY
from bookstore.core.jobs import JobRun, Progress, jobs_of, run_now
from bookstore.core.models import Job
from recommendations.engine.blocks import usable_cores
from recommendations.models import TextVector
from recommendations.text.encoder import MOST_CHARACTERS, Encoder, NoTextModel

BATCH = 200  # What a restart can lose.
NEW_FOR = timedelta(days=90)


class _Text(NamedTuple):
    book_id: int
    updated_at: datetime
    text: str
    digest: str


def books_to_embed() -> QuerySet[Book]:
    """Those with no vector from the shop's text model, or changed since theirs was checked."""
    if not settings.TEXT_MODEL:
        return Book.objects.none()
    current = _stored().filter(book_id=OuterRef("pk"), book_updated_at=OuterRef("updated_at"))
    return Book.objects.filter(~Exists(current))


def embed_books(run: JobRun, *, threads: int = 1) -> dict[str, Any]:
    """Without a model the job still ends well, and its result has the `fault`."""
    waiting = _most_wanted_first(books_to_embed())
    encoder, embedded = cache(lambda: Encoder(settings.TEXT_MODEL)), 0
    try:
        with ThreadPoolExecutor(threads) as pool:
            for start in range(0, len(waiting), BATCH):
                run.report("Reading the books' descriptions", start / len(waiting))
                embedded += _embed_batch(waiting[start : start + BATCH], encoder, pool)
    except NoTextModel as error:
        fault = f"Books that have no text vector are compared by their words alone. {error}"
        return {"embedded": embedded, "text_model": settings.TEXT_MODEL, "fault": fault}
    return {"embedded": embedded}


def embed_books_now(progress: Progress) -> str:
    """For a command, on every core. Returns why the text model could not be used, or nothing."""
    if not books_to_embed().exists():
        return ""
    threads = settings.BUILD_THREADS or usable_cores()
    return run_now(embed_books, {"threads": threads}, watcher=progress).get("fault", "")


def last_failure() -> Job | None:
    """The latest finished job, if it could not open the shop's text model."""
    last = jobs_of(embed_books).filter(state=Job.State.DONE).first()
    return last if last and last.result.get("text_model") == settings.TEXT_MODEL else None


def made_since(moment: datetime) -> bool:
    return _stored().filter(made_at__gt=moment).exists()


def read_vectors(book_ids: NDArray[np.int64]) -> NDArray[np.int8]:
    """(books, dimensions), for ascending ids. Zeros where there is none; no columns if none is."""
    vectors = np.zeros((len(book_ids), 0), np.int8)
    rows = {book_id: row for row, book_id in enumerate(book_ids.tolist())}
    stored = _stored().filter(book_id__gte=min(rows, default=0)).values_list("book_id", "vector")
    for book_id, vector in stored.iterator():
        if len(vector) and book_id in rows:
            if not vectors.size:
                vectors = np.zeros((len(book_ids), len(vector)), np.int8)
            vectors[rows[book_id]] = np.frombuffer(vector, np.int8)
    return vectors


def delete_orphans() -> None:
    TextVector.objects.exclude(book_id__in=Book.objects.values("pk")).delete()


def _stored() -> QuerySet[TextVector]:
    return TextVector.objects.filter(text_model=settings.TEXT_MODEL)


def _most_wanted_first(books: QuerySet[Book]) -> list[int]:
    """New arrivals, which have only their text to be found by, and then the best known."""
    ranked = books.order_by(POPULARITY.desc(), F("year").desc(nulls_last=True), "-pk")
    since = timezone.localdate() - NEW_FOR
    rows = sorted(
        ranked.values_list("pk", "arrived_on"), key=lambda row: not (row[1] and row[1] >= since)
    )
    return [book_id for book_id, _ in rows]


def _texts(book_ids: list[int]) -> Iterable[_Text]:
    books = list(
        Book.objects.filter(pk__in=book_ids).values_list(
            "pk", "updated_at", "title", "description", "keywords"
        )
    )
    genres = defaultdict(list)
    links = BookGenre.objects.filter(book__in=book_ids)
    for book_id, name in links.values_list("book_id", "genre__name"):
        genres[book_id].append(name)
    for book_id, updated_at, title, description, keywords in books:
        about = plain_text(description) or ", ".join([*genres[book_id], *keywords])
        text = (f"{title}. {about}" if about else title)[:MOST_CHARACTERS]
        digest = blake2b(f"{settings.TEXT_MODEL}\n{text}".encode(), digest_size=16).hexdigest()
        yield _Text(book_id, updated_at, text, digest)


def _embed_batch(
    book_ids: list[int], open_encoder: Callable[[], Encoder], pool: ThreadPoolExecutor
) -> int:
    """Stores these books' vectors, and returns how many texts were new."""
    texts = list(_texts(book_ids))
    same = TextVector.objects.filter(digest__in=[text.digest for text in texts])
    known = {row.digest: row for row in same}
    kept = {(row.book_id, row.digest): row.made_at for row in same}
    vectors = {digest: bytes(row.vector) for digest, row in known.items()}
    new = {text.digest: text.text for text in texts if text.digest not in known}
    if new:
        encoder = open_encoder()
        vectors |= zip(
            new, pool.map(lambda text: _packed(encoder, text), new.values()), strict=True
        )
    with transaction.atomic():
        now = timezone.now()
        TextVector.objects.bulk_create(
            (
                TextVector(
                    book_id=text.book_id,
                    book_updated_at=text.updated_at,
                    text_model=settings.TEXT_MODEL,
                    digest=text.digest,
                    made_at=kept.get((text.book_id, text.digest), now),
                    vector=vectors[text.digest],
                )
                for text in sorted(texts)  # One order of locks, for a command beside a worker.
            ),
            update_conflicts=True,
            unique_fields=["book_id"],
            update_fields=["book_updated_at", "text_model", "digest", "made_at", "vector"],
        )
    return len(new)


def _packed(encoder: Encoder, text: str) -> bytes:
    """A byte for each dimension. Only the direction is kept."""
    if not encoder.can_read(text):
        return b""
    vector = encoder.embed(text)
    return np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes()
