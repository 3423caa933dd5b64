"""Which strategy a reader gets. It follows from their id, so every process agrees unasked."""

from collections import Counter
from hashlib import blake2b

from bookstore.core.bulk import rows_among
from bookstore.core.models import Revision
from bookstore.core.revisions import kept_until_changed
from bookstore.readers.history import opted_out_among
from bookstore.readers.models import Reader
from recommendations.models import Experiment, Participant
from recommendations.write_behind import WriteBehind


@kept_until_changed(Revision.Topic.DISPLAY)
def running_experiment() -> Experiment | None:
    return Experiment.objects.filter(ended_at=None).first()


def arm_of(experiment: Experiment, reader_id: int) -> int:
    return blake2b(f"{experiment.seed}:{reader_id}".encode(), digest_size=1).digest()[0] % 2


def assign_strategy(reader_id: int, *, enrol: bool = True) -> str | None:
    """The strategy of the reader's arm, if an experiment is running."""
    if not (experiment := running_experiment()):
        return None
    if enrol:
        arrivals.add((experiment.pk, reader_id))
    return experiment.strategies[arm_of(experiment, reader_id)]


def _enrol(arrived: Counter[tuple[int, int]]) -> None:
    for experiment in Experiment.objects.filter(pk__in={pk for pk, _ in arrived}):
        ids = sorted(reader_id for pk, reader_id in arrived if pk == experiment.pk)
        names = dict(rows_among(Reader, ["pk", "external_id"], "pk", ids))  # Some may be gone.
        opted_out = opted_out_among(names.values())
        participants = [
            Participant(experiment=experiment, reader_id=pk, arm=arm_of(experiment, pk))
            for pk, name in names.items()
            if name not in opted_out
        ]
        Participant.objects.bulk_create(participants, ignore_conflicts=True)


arrivals = WriteBehind(_enrol)
