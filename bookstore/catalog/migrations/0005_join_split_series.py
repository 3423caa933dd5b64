"""Reads stored titles and series again, by rules that know more ways of writing them."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F
from django.utils import timezone

from bookstore.catalog.refresh import place_text
from bookstore.catalog.series import Run, load_runs, series_key
from bookstore.catalog.titles import split_title, title_key
from bookstore.core.bulk import update_values
from bookstore.core.text import fold, slug_for


def read_again(apps: Any, schema_editor: Any) -> None:
    Book, Series = apps.get_model("catalog", "Book"), apps.get_model("catalog", "Series")
    titles = list(Book.objects.values_list("pk", "title", "title_key"))
    keys = {pk: key for pk, title, stored in titles if (key := title_key(title)) != stored}
    update_values(Book, {pk: {"title_key": key} for pk, key in keys.items()})
    names = list(Series.objects.values_list("pk", "name"))
    update_values(Series, {pk: {"key": series_key(name)} for pk, name in names})

    before = dict(Book.objects.values_list("pk", "series_id"))
    _find_series(Book, Series)
    _join_series(apps, had_pages={pk for pk, _ in names})
    rows = Book.objects.exclude(series=None)
    columns = ("pk", "series_id", "search_text", "series__name", "volume")
    moved = [row for row in rows.values_list(*columns) if row[1] != before[row[0]]]
    for pk, _, text, name, volume in moved:
        text = f"{text.rpartition('|')[0]}| {fold(place_text(name, volume))}"
        Book.objects.filter(pk=pk).update(search_text=text, updated_at=timezone.now())
    if titles:  # Also for the authors that a model should no longer recommend by.
        revisions = apps.get_model("core", "Revision").objects
        revisions.filter(topic="catalogue").update(number=F("number") + 1)


def _find_series(Book: Any, Series: Any) -> None:
    """For books such as "Tides, Band 2", which had none."""
    loose = Book.objects.filter(series=None, volume=None)
    made: dict[tuple[str, str], int] = {}
    places = {}
    for pk, title, byline in list(loose.values_list("pk", "title", "byline")):
        _, name, volume, last_volume = split_title(title)
        if name := name[:255]:
            key = series_key(name)
            if (whose := (key, byline.partition(", ")[0])) not in made:
                made[whose] = Series.objects.create(name=name, key=key, slug=slug_for(name)).pk
            places[pk] = {"series_id": made[whose], "volume": volume, "last_volume": last_volume}
    update_values(Book, places)


def _join_series(apps: Any, had_pages: set[int]) -> None:
    Book, Series = apps.get_model("catalog", "Book"), apps.get_model("catalog", "Series")
    runs = load_runs(Series, list(Series.objects.values_list("pk", flat=True)))
    kept: dict[str, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: (run.pk not in had_pages, -len(run.titles))):
        theirs = (other for author in sorted(run.authors) for other in kept[author])
        # Two with one very name were kept apart on purpose, unless one has only just been found.
        fitting = (o for o in theirs if o.name != run.name or run.pk not in had_pages)
        survivor = next((other for other in fitting if other.is_surely(run)), None)
        for author in run.authors:
            kept[author].append(survivor or run)
        if survivor:
            survivor.absorb(run)
            Book.objects.filter(series=run.pk).update(series=survivor.pk)
            if Series.objects.get(pk=run.pk).any_order:
                Series.objects.filter(pk=survivor.pk).update(any_order=True)
            if run.pk in had_pages:
                apps.get_model("catalog", "SeriesAlias").objects.create(
                    series_id=survivor.pk, name=run.name, former_id=run.pk
                )
            Series.objects.filter(pk=run.pk).delete()


class Migration(migrations.Migration):
    dependencies = [("catalog", "0004_roles_and_series_aliases"), ("core", "0001_initial")]
    operations = [migrations.RunPython(read_again, migrations.RunPython.noop)]
