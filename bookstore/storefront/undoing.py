"""An undo is the opposite change and, after "~", the date, place and source to put back.

Those are signed: they decide how far an opinion is trusted, so a reader may not choose them.
If stars take a book off a list, then the change that puts it back follows, after a comma.
"""

from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction

from bookstore.core.errors import Refusal
from bookstore.readers.models import Reader, Source
from bookstore.readers.provenance import Opinions, Provenance, provenance_of, restore_provenance
from bookstore.storefront.changes import Change, save_change
from bookstore.storefront.opinions import Opinion

SEAL_MARK = "~"
AND_MARK = ","
LIFETIME = timedelta(days=1)


def undo_for(reader: Reader | None, change: Change, before: Opinion) -> str:
    """Ask before saving the change."""
    status = Change(change.book_id, status=before.status)
    if change.stars is None:
        return _sealed(reader, status)
    stars = Change(change.book_id, stars=before.stars)
    ended = change.ends(before.status) or stars.ends(before.status)
    return AND_MARK.join(_sealed(reader, undo) for undo in ([stars, status] if ended else [stars]))


def _sealed(reader: Reader | None, undo: Change) -> str:
    if reader and not undo.clears and (provenance := provenance_of(_opinion(reader, undo))):
        return f"{undo}{SEAL_MARK}{_signer(reader, undo).sign_object(provenance)}"
    return str(undo)


@transaction.atomic
def save_undo(*, reader: Reader, undo: Change, seal: str) -> None:
    try:
        provenance = Provenance(*_signer(reader, undo).unsign_object(seal, max_age=LIFETIME))
    except BadSignature:
        raise Refusal("That can no longer be undone.") from None
    save_change(reader=reader, change=undo, source=Source(provenance.source))
    restore_provenance(opinion=_opinion(reader, undo), provenance=provenance)


def _signer(reader: Reader, undo: Change) -> TimestampSigner:
    return TimestampSigner(salt=f"undo:{reader.pk}:{undo}")


def _opinion(reader: Reader, change: Change) -> Opinions:
    if change.stars is None:
        return reader.statuses.filter(book_id=change.book_id)
    return reader.ratings.filter(book_id=change.book_id)
