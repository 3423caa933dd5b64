"""Public shelves are the same for everyone, so each process keeps the answers most asked for."""

import hashlib
import threading
import zlib
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

import orjson
from cachetools import LRUCache
from django.utils import timezone

from bookstore.api.protocol.json import JSON
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from recommendations.live import live_model

MOST_BYTES = 12 * 2**20
_BYTES_FOR_AN_ENTRY = 500  # Python's own, beside the address and the answer.
# A rating moves its book's average but, until the next model, no book's place on a shelf. A busy
# shop could keep nothing if each one counted at once.
SECONDS_BEHIND_RATINGS = 60
MOST_SECONDS = 3600


class _Entry(NamedTuple):
    state: tuple[object, ...]
    activity: int
    made_at: float
    etag: str
    compressed: bytes  # A fifth of the size.
    size: int


_entries: LRUCache[str, _Entry] = LRUCache(MOST_BYTES, getsizeof=lambda entry: entry.size)
_lock = threading.Lock()


def kept_answer(address: str, make: Callable[[], JSON]) -> tuple[JSON, str]:
    """The answer, for the caller to change as it likes, and its ETag."""
    revisions, model, today = dict(current_revisions()), live_model(), timezone.localdate()
    activity = revisions.pop(Revision.Topic.ACTIVITY)
    # Staff's shelves run between dates.
    state = (*revisions.values(), model and model.version, today)
    with _lock:
        entry = _entries.get(address)
    if entry and entry.state == state:
        lasts = MOST_SECONDS if entry.activity == activity else SECONDS_BEHIND_RATINGS
        if monotonic() < entry.made_at + lasts:
            return orjson.loads(zlib.decompress(entry.compressed)), entry.etag
    answer = make()
    content = orjson.dumps(answer)
    # Weak, since the caller adds a recommendation_id. Dated, since those expire.
    etag = f'W/"{today:%Y%m%d}-{hashlib.sha256(content).hexdigest()[:24]}"'
    if model:  # Without one, shelves follow each sale and rating.
        compressed = zlib.compress(content, 1)
        size = len(compressed) + len(address) + _BYTES_FOR_AN_ENTRY
        with _lock:
            _entries[address] = _Entry(state, activity, monotonic(), etag, compressed, size)
    return answer, etag
