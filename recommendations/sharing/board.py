"""What one build and its helpers tell each other through Redis. Every key expires by itself."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import recommendations
from bookstore.core.redis import ask_redis

if TYPE_CHECKING:
    from redis import Redis

SECONDS_BETWEEN_LOOKS = 0.02
# A build that has not renewed its offers for this long is taken for dead.
OFFER_SECONDS = 20
LIST_SECONDS = 3600


def _digest_of_source() -> str:
    files = sorted(Path(recommendations.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


# During an upgrade, a worker of another release might compute other blocks.
RELEASE = _digest_of_source()


@dataclass(frozen=True)
class Board:
    """While Redis is away it reads as empty, and what is written to it is lost."""

    build: str

    def show_offers(self, offers: dict[str, str]) -> None:
        """The open batches, most urgent first: each one's file of arrays, and its function."""
        self._ask(lambda redis: redis.set(self._key("offers"), json.dumps(offers), OFFER_SECONDS))

    def offers(self) -> dict[str, str] | None:
        """None once the build is over, or while Redis is away."""
        return json.loads(self._ask(lambda redis: redis.get(self._key("offers"))) or "null")

    def is_closed(self) -> bool:
        return self._ask(lambda redis: redis.exists(self._key("offers"))) == 0

    def list_blocks(self, batch: str, numbers: list[int]) -> None:
        if numbers:
            self._push(batch, *numbers)

    def claim(self, batch: str) -> int | None:
        return self._pop(batch)

    def greet(self) -> None:
        self._push("post", [])

    def post_result(self, batch: str, number: int, file: str) -> None:
        self._push("post", [batch, number, file])

    def next_post(self) -> list[Any] | None:
        """A result's batch, number and file, or an empty list for a greeting."""
        return self._pop("post")

    def close(self, *batches: str) -> None:
        self._ask(lambda redis: redis.delete(*map(self._key, ["offers", "post", *batches])))

    def _push(self, name: str, *values: object) -> None:
        def push(redis: "Redis") -> None:
            both, key = redis.pipeline(), self._key(name)
            both.rpush(key, *map(json.dumps, values))
            both.expire(key, LIST_SECONDS)
            both.execute()

        self._ask(push)

    def _pop(self, name: str) -> Any:
        return json.loads(self._ask(lambda redis: redis.lpop(self._key(name))) or "null")

    def _key(self, name: str) -> str:
        return f"build:{self.build}:{name}"

    def _ask(self, question: Callable[["Redis"], Any]) -> Any:
        return ask_redis(question, otherwise=lambda: None)
