"""Adds up what each reader in an experiment has bought or borrowed since they joined it.

All of it counts, from any shelf or none: a shelf may only move a sale from elsewhere.
"""

from datetime import datetime, timedelta

import pandas as pd
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from bookstore.core.bulk import lock_topic, update_rows
from bookstore.readers.models import Sale
from recommendations.experiments.statistics import compare
from recommendations.models import Experiment, Participant


def measure(experiment: Experiment) -> None:
    until = experiment.ended_at or timezone.now()
    amounts = _amounts(experiment, until, since=experiment.banked_until)
    columns = ["reader", "arm", "banked"]
    participants = experiment.participants.filter(reader__excluded=False).values_list(*columns)
    readers = pd.DataFrame(participants, columns=columns).set_index("reader")
    totals = readers.banked + amounts.groupby("reader").sum().reindex(readers.index, fill_value=0)
    comparison = compare(
        totals[readers.arm == 0].to_numpy(float),
        totals[readers.arm == 1].to_numpy(float),
        sales=experiment.banked_sales + int(amounts.count()),
        days=(until - experiment.started_at).total_seconds() / 86_400,
        last_week=int(_amounts(experiment, until, since=until - timedelta(weeks=1)).count()),
    )
    # Sales that were banked meanwhile may have been counted twice.
    Experiment.objects.filter(pk=experiment.pk, banked_until=experiment.banked_until).update(
        result={**comparison, "unpriced": int(amounts.isna().sum())}, measured_at=timezone.now()
    )


@transaction.atomic
def bank(experiment: Experiment, until: datetime) -> None:
    """Adds sales to their readers' running totals. The interval holds only if those never reset."""
    lock_topic("experiments")  # A job that lost its lease may be here too.
    experiment.refresh_from_db()
    since, until = experiment.banked_until, min(until, experiment.ended_at or until)
    if since and until <= since:
        return
    amounts = _amounts(experiment, until, since=since)
    experiment.banked_until = until
    experiment.banked_sales += int(amounts.count())
    experiment.save(update_fields=["banked_until", "banked_sales"])
    totals = amounts.groupby("reader").sum().to_dict()
    banked = experiment.participants.values_list("pk", "reader", "banked")
    rows = [(total + totals[reader], pk) for pk, reader, total in banked if reader in totals]
    update_rows(Participant, ["banked"], rows)


def _amounts(
    experiment: Experiment, until: datetime, *, since: datetime | None
) -> "pd.Series[float]":
    """Each line of that period, indexed by its reader. NaN where a price is lacking."""
    theirs = Sale.objects.filter(
        reader__excluded=False,
        reader__experiments__experiment=experiment,
        # From the day's start, since many tills give no time.
        occurred_at__date__gte=F("reader__experiments__joined_on"),
        occurred_at__lt=until,
    )
    if since:
        theirs = theirs.filter(occurred_at__gte=since)
    columns = ["reader", "quantity", "price"]
    sales = pd.DataFrame(theirs.values_list(*columns), columns=columns).set_index("reader")
    if experiment.measure == Experiment.Measure.REVENUE:
        return sales.quantity.astype(float) * sales.price.astype(float)
    return sales.quantity.astype(float)
