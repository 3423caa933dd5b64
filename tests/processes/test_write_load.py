import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import requests

from benchmarks.generated import Size, write_shop
from tests.servers import wait_until

MOST_WRITES_EACH = 2000


def write_until(shop, writer, stop, acknowledged):
    for number in itertools.takewhile(lambda _: not stop.is_set(), range(MOST_WRITES_EACH)):
        reader, book = f"writer-{writer}-{number // 200}", str(number % 200 + 1)
        shop.rate(reader, book, 4).raise_for_status()
        acknowledged.append((reader, book))
        stop.wait(0.05)


def stored_writes(shop):
    return set(
        shop.query(
            "SELECT r.external_id, b.public_id FROM readers_rating "
            "JOIN readers_reader r ON r.id = reader_id JOIN catalog_book b ON b.id = book_id "
            "WHERE r.external_id LIKE 'writer-%'"
        )
    )


def test_every_acknowledged_rating_survives_the_web_being_killed(shop):
    shop.stock()
    web, stop, acknowledged = shop.serve("web"), threading.Event(), []
    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(write_until, shop, n, stop, acknowledged) for n in range(8)]
        wait_until(lambda: len(acknowledged) > 150, "ratings")
        shop.kill(web)
    for writer in writers:
        with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            writer.result()
    assert set(acknowledged) <= stored_writes(shop)
    assert shop.totals_are_right()


def test_sixteen_writers_on_sqlite_lose_nothing_during_an_import_and_a_rebuild(embedded):
    embedded.environment |= {"GRUNDY_WEB_PROCESSES": "2", "GRUNDY_WEB_THREADS": "8"}
    embedded.stock()
    _, ratings = write_shop(embedded.folder, Size(200, 3000, 150_000), seed=3)
    embedded.serve("web")
    stop, acknowledged = threading.Event(), []
    with ThreadPoolExecutor(16) as pool:
        writers = [pool.submit(write_until, embedded, n, stop, acknowledged) for n in range(16)]
        commands = [embedded.launch("import_ratings", ratings), embedded.launch("rebuild")]
        codes = [command.wait() for command in commands]
        stop.set()
    assert [writer.exception() for writer in writers] == [None] * 16
    assert codes == [0, 0]
    assert set(acknowledged) == stored_writes(embedded)
    assert len(acknowledged) > 16
    assert embedded.totals_are_right()
