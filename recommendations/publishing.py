"""Which model is live. Each change is one conditional UPDATE of the pointer row."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q

from bookstore.core.errors import Refusal
from bookstore.core.models import Revision
from recommendations import store
from recommendations.models import LiveModel, ModelVersion


def publish(version: ModelVersion) -> bool:
    """Makes an unsaved version live, unless the live one is held or learned from newer data."""
    older = Q(data_as_of=None) | Q(data_as_of__lt=version.data_as_of)
    return _offer(
        version, older & Q(held=False), previous=F("version"), data_as_of=version.data_as_of
    )


def publish_extension(version: ModelVersion, *, base: ModelVersion) -> bool:
    """Puts an unsaved version in place of the one it adds books to, if that is still live."""
    return _offer(version, Q(version=base))


def return_to_previous() -> None:
    """Serves the previous model, and goes on serving it until `release_hold`."""
    usable = Q(previous__in=ModelVersion.objects.filter(fault=""), held=False)
    if not _move_pointer(usable, version=F("previous"), previous=F("version"), held=True):
        raise Refusal("There is no earlier model to return to.")


def release_hold() -> None:
    """Lets the next build replace the held model."""
    _move_pointer(Q(held=True), held=False)


def drop_previous_if_it_knows_too_much() -> None:
    """A model holds each reader's books, so one from before an unlinking is not kept in reserve."""
    unlinked_at = Revision.current()[Revision.Topic.UNLINKING]
    outdated = ModelVersion.objects.filter(activity_revision__lt=unlinked_at)
    if LiveModel.objects.filter(previous__in=outdated).exists():
        with transaction.atomic():
            LiveModel.objects.select_for_update().get()
            _move_pointer(Q(previous__in=outdated), previous=None)
            paths = _delete_unused_versions()
        _delete_files(paths)


def stored_paths() -> set[str]:
    manifests = ModelVersion.objects.values_list("arrays", flat=True)
    return {stored["path"] for manifest in manifests for stored in manifest.values()}


def _offer(version: ModelVersion, condition: Q, **changes: Any) -> bool:
    with transaction.atomic():
        LiveModel.objects.select_for_update().get_or_create()
        version.save()
        published = _move_pointer(condition, version=version, **changes)
        paths = _delete_unused_versions()
    _delete_files(paths)
    return published


def _delete_unused_versions() -> set[str]:
    """Returns the files that only they had."""
    pointer = LiveModel.objects.get()
    unused = ModelVersion.objects.exclude(
        pk__in=filter(None, [pointer.version_id, pointer.previous_id])
    )
    paths = {stored["path"] for old in unused for stored in old.arrays.values()}
    unused.delete()
    return paths - stored_paths()


def _delete_files(paths: set[str]) -> None:
    store.delete_files(paths)
    store.keep_only_local_copies(ModelVersion.objects.values_list("arrays", flat=True))


@transaction.atomic
def _move_pointer(condition: Q, **changes: Any) -> bool:
    moved = LiveModel.objects.filter(condition).update(**changes)
    if moved:
        Revision.bump(Revision.Topic.MODEL)
    return bool(moved)
