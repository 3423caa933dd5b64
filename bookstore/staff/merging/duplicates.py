"""The search for likely duplicates. It reads the whole catalogue, so a worker does it."""

from typing import Any, NamedTuple

from bookstore.core.jobs import JobRun, enqueue
from bookstore.core.models import Job, Revision
from bookstore.staff.merging.mergeables import MERGEABLES
from bookstore.staff.models import DistinctPair

MOST_PAIRS = 900  # Of each kind. Once these are dealt with, another search finds the next.


class Suspects(NamedTuple):
    lower_id: int
    higher_id: int
    why: str


def start_search() -> Job:
    return enqueue(find_duplicates, key="find-duplicates")


def is_out_of_date(search: Job) -> bool:
    changed = search.result["revision"] != Revision.current()[Revision.Topic.CATALOGUE]
    return changed or not MERGEABLES.keys() <= search.result.keys()


def find_duplicates(run: JobRun) -> dict[str, Any]:
    result: dict[str, Any] = {"revision": Revision.current()[Revision.Topic.CATALOGUE]}
    for done, kind in enumerate(MERGEABLES.values()):
        run.report(f"Comparing {kind.plural}", done / len(MERGEABLES))
        distinct = _distinct(kind.name)
        found: dict[tuple[int, int], str] = {}
        for *pks, verdict in sorted(kind.likely_pairs(), key=lambda p: p.verdict, reverse=True):
            if (ids := (min(pks), max(pks))) not in distinct and len(found) < MOST_PAIRS:
                found.setdefault(ids, verdict.why)
        result[kind.name] = [[*ids, why] for ids, why in found.items()]
    return result


def still_suspected(search: Job, kind: str) -> list[Suspects]:
    """What a search found, without the pairs that staff have since merged or told apart."""
    pairs = [Suspects(*found) for found in search.result.get(kind, ())]
    rows = MERGEABLES[kind].rows().filter(pk__in={pk for found in pairs for pk in found[:2]})
    present = set(rows.values_list("pk", flat=True))
    distinct = _distinct(kind)
    return [found for found in pairs if present.issuperset(found[:2]) and found[:2] not in distinct]


def mark_distinct(*, kind: str, ids: list[int]) -> None:
    DistinctPair.objects.get_or_create(kind=kind, lower_id=min(ids), higher_id=max(ids))


def _distinct(kind: str) -> set[tuple[int, int]]:
    return set(DistinctPair.objects.filter(kind=kind).values_list("lower_id", "higher_id"))
