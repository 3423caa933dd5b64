"""A list of ids as one parameter of a plain SQL statement."""

from collections.abc import Iterable

from django.conf import settings

_ON_SQLITE = settings.DATABASES["default"]["ENGINE"].endswith("sqlite3")

# As in f"WHERE id {IN_LIST}". The statement is the same for any ids, so SQLite compiles it only
# once, which takes longer than running it. Nor is there a limit on their number.
IN_LIST = "IN (SELECT value FROM json_each(%s))" if _ON_SQLITE else "= ANY(%s::bigint[])"


def id_list(ids: Iterable[int]) -> str:
    """The parameter that `IN_LIST` takes."""
    listed = ",".join(map(str, map(int, ids)))
    return f"[{listed}]" if _ON_SQLITE else f"{{{listed}}}"
