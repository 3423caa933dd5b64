"""Places in a reader's order."""

from bookstore.core.errors import Refusal
from bookstore.core.sql import fetch_all


def take_position(reader_id: int) -> int:
    """The reader's next place. It locks their row, so that their writes happen one at a time.

    To avoid deadlocks, a transaction locks readers, then books, then the revision, and rows
    of one table in ascending order of id.
    """
    rows = fetch_all(
        "UPDATE readers_reader SET last_position = last_position + 1 WHERE id = %s "
        "RETURNING last_position",
        [reader_id],
    )
    if not rows:
        raise Refusal("This reader has been deleted.")
    return rows[0][0]
