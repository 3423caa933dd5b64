"""Starting, measuring and ending experiments."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from bookstore.core.bulk import lock_topic
from bookstore.core.errors import Refusal
from bookstore.core.jobs import JobRun, enqueue
from bookstore.core.models import Revision
from bookstore.readers.credits import FILES_LATE_BY
from recommendations.models import Experiment, Participant


@transaction.atomic
def start_experiment(*, first: str, second: str, measure: str) -> Experiment:
    lock_topic("experiments")
    if Experiment.objects.filter(ended_at=None).exists():
        raise Refusal("An experiment is running already. End it first.")
    experiment = Experiment.objects.create(first=first, second=second, measure=measure)
    Revision.bump(Revision.Topic.DISPLAY)
    return experiment


@transaction.atomic
def end_experiment(*, experiment_id: int) -> None:
    Experiment.objects.filter(pk=experiment_id, ended_at=None).update(ended_at=timezone.now())
    request_results()
    Revision.bump(Revision.Topic.DISPLAY)


def request_results() -> None:
    if _unsettled().exists():
        enqueue(measure_experiments, key="experiments")


def forget_participants() -> None:
    Participant.objects.exclude(experiment__in=_unsettled()).delete()


def _unsettled() -> QuerySet[Experiment]:
    """Those that are running, or for which a till's file may yet come."""
    lately = Q(ended_at__gt=timezone.now() - FILES_LATE_BY)
    return Experiment.objects.filter(Q(ended_at=None) | lately)


def measure_experiments(run: JobRun) -> dict[str, Any]:
    from recommendations.experiments.measuring import measure  # Web processes load no pandas.

    for experiment in _unsettled():
        measure(experiment)
    return {}


def bank_totals(*, until: datetime, **_: object) -> None:
    """Before those sales lose their readers."""
    from recommendations.experiments.measuring import bank

    for experiment in _unsettled():
        bank(experiment, until)
