"""Merging any number of rows into one, in short transactions, so that readers can go on rating."""

from django.contrib.admin.models import CHANGE, LogEntry

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.importing.run import ImportRun
from bookstore.staff.merging.mergeables import MERGEABLES
from bookstore.staff.merging.merges import move_ahead

BOOKS_IN_A_BATCH = 900


def merge_all(
    run: ImportRun, *, kind: str, survivor_id: int, loser_ids: list[int], user_id: int
) -> None:
    """An `Edit` of long_edits.py. If it stops, every row is with the loser or the survivor."""
    merged = MERGEABLES[kind]
    losers = merged.rows().in_bulk([survivor_id, *loser_ids])
    if (survivor := losers.pop(survivor_id, None)) is None:
        raise Refusal("The one that was to stay has just been merged or deleted by someone else.")
    size = BOOKS_IN_A_BATCH * merged.rows_per_book
    for done, loser in enumerate(losers[pk] for pk in loser_ids if pk in losers):
        batches = []
        for pointer in merged.numerous:
            rows = pointer.model._default_manager.filter(**{pointer.name: loser})
            # The merge itself moves the last batch, so a small one is all or nothing.
            pks = list(batched(rows.order_by("pk").values_list("pk", flat=True), size))[:-1]
            batches += [(pointer, batch) for batch in pks]
        for step, (pointer, batch) in enumerate(batches):
            run.progress(f"Merging “{loser}”"[:200], (done + step / len(batches)) / len(losers))
            with run.batch():
                move_ahead(pointer, batch, loser=loser, survivor=survivor)
        with run.batch():
            merged.merge(loser=loser, survivor=survivor)
            LogEntry.objects.log_actions(
                user_id, [survivor], CHANGE, f"Merged “{loser}” into this {kind}."
            )
