"""What a reader may tell the shop about themselves."""

from django.db import transaction
from django.db.models import Case, F, When
from django.utils import timezone

from bookstore.core.errors import Refusal
from bookstore.core.models import Revision
from bookstore.readers.history import has_opted_out
from bookstore.readers.models import ImportedBook, Reader

LONGEST_LIFE = 120
_STRATEGY = Case(When(arm=0, then="experiment__first"), default="experiment__second")


def birth_years() -> range:
    this_year = timezone.localdate().year
    return range(this_year - LONGEST_LIFE, this_year + 1)


@transaction.atomic
def update_profile(*, reader: Reader, birth_year: int | None, region: str) -> None:
    years = birth_years()
    if birth_year is not None and birth_year not in years:
        raise Refusal(f"A year of birth is from {years[0]} to {years[-1]}.")
    reader.birth_year, reader.region = birth_year, " ".join(region.split())
    reader.save(update_fields=["birth_year", "region"])
    Revision.bump(Revision.Topic.ACTIVITY)


def personal_details(reader: Reader) -> dict[str, object]:
    """What the shop holds about a reader beside their books, for them to take away."""
    user = reader.user
    sales = reader.sales.order_by("position").values(
        "kind",
        "quantity",
        "occurred_at",
        "receipt",
        "price",
        "recommendation_id",
        title=F("book__title"),
    )
    clicks = reader.clicks.order_by("pk").values("clicked_at", "shelf", title=F("book__title"))
    experiments = reader.experiments.order_by("pk")
    imported = ImportedBook.objects.filter(library__reader=reader).order_by("book")
    return {
        "username": user.username if user else None,
        "email": user.email if user else None,
        "reader_id": reader.external_id,
        "joined_at": reader.created_at,
        "birth_year": reader.birth_year,
        "region": reader.region,
        "favourite_genres": [genre.name for genre in reader.favourite_genres.all()],
        "muted_genres": [genre.name for genre in reader.muted_genres.all()],
        "muted_authors": [author.name for author in reader.muted_authors.all()],
        "not_for_me": [book.title for book in reader.not_for_me.all()],
        "opted_out_of_history": has_opted_out(reader),
        "purchases_and_loans": list(sales),
        "opened_from_shelves": list(clicks),
        "looked_at": list(
            reader.book_views.order_by("pk").values("viewed_at", title=F("book__title"))
        ),
        "experiments": list(
            experiments.values("joined_on", earlier_total=F("banked"), strategy=_STRATEGY)
        ),
        "imported": list(imported.values("site", "stars", "status", title=F("book__title"))),
    }
