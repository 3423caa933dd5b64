"""What a reader's next letter holds, and the message that carries it."""

from datetime import timedelta
from email.utils import make_msgid
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from bookstore.catalog.buying import Listing, listings, price_label
from bookstore.catalog.covers import short_title
from bookstore.catalog.filters import Filters
from bookstore.catalog.models import Book
from bookstore.core.context import current_shop
from bookstore.core.mail import compose
from bookstore.letters.links import BookLink, book_link, stop_link
from bookstore.letters.models import Subscription
from bookstore.readers.models import Reader
from recommendations.shelves import Shelf, ShelfItem, ShelfKey, ShelfKind, Shelves, Viewer

PICKS = 5
NOT_AGAIN_FOR = timedelta(days=184)  # The longest six months.
NEW_FOR = timedelta(days=45)  # More than the wait for a monthly letter.
MOST_SERIES = 200
# For books with no picture: mail programs cannot draw the site's generated covers.
CLOTHS = ("#1f3147", "#24453a", "#4d2a45", "#6b2424", "#1d4a54", "#8a4420")


def choose_shelves(reader: Reader, *, preview: bool = False) -> list[Shelf]:
    """New volumes of their series, then their picks. A shelf with no book is left out."""
    sent = reader.sent_books.filter(sent_at__gt=timezone.now() - NOT_AGAIN_FOR)
    exclude = set(sent.values_list("book_id", flat=True))
    viewer = Viewer.previewed(reader) if preview else Viewer.of_reader(reader)
    shelves = Shelves(viewer, Filters(in_stock=True), exclude)
    series = shelves.get(ShelfKey(ShelfKind.CONTINUE_SERIES), MOST_SERIES)
    new = _newly_arrived(reader, [item.book.id for item in series.items])
    volumes = [item for item in series.items if item.book.id in new]
    picks = shelves.get(ShelfKey(ShelfKind.FOR_YOU), PICKS, shown=[v.book.id for v in volumes])
    both = [series._replace(title="New in your series", items=volumes), picks]
    return [shelf for shelf in both if shelf.items]


def _newly_arrived(reader: Reader, book_ids: list[int]) -> set[int]:
    """Lately received or published, or else added to the catalogue since the reader joined."""
    since = timezone.now() - NEW_FOR
    new = Q(arrived_on__gte=since.date()) | Q(created_at__gte=max(since, reader.created_at))
    return set(Book.objects.filter(new, pk__in=book_ids).values_list("pk", flat=True))


class Entry(NamedTuple):
    item: ShelfItem
    listing: Listing
    link: str

    @property
    def price(self) -> str:
        return price_label(self.listing.price, current_shop().currency)

    @property
    def cloth(self) -> str:
        return CLOTHS[self.item.book.id % len(CLOTHS)]

    @property
    def cover_title(self) -> str:
        return short_title(self.item.book.title)


class Letter(NamedTuple):
    message: EmailMultiAlternatives
    html: str


def write_letter(
    reader: Reader, shelves: list[Shelf], *, to: str, frequency: str, preview: bool = False
) -> Letter:
    """A preview's links count no click and stop no letter."""
    listed = listings([item.book for shelf in shelves for item in shelf.items])

    def entry(shelf: Shelf, item: ShelfItem) -> Entry:
        listing, counted = listed[item.book.id], BookLink(reader.pk, str(shelf.key), item.book.id)
        return Entry(item, listing, listing.link if preview else book_link(counted))

    account = settings.PUBLIC_URL + reverse("storefront:account")
    context = {
        "shop": current_shop(),
        "site_url": settings.PUBLIC_URL,
        "period": "month" if frequency == Subscription.Frequency.MONTHLY else "week",
        "sections": [(s.title, [entry(s, item) for item in s.items]) for s in shelves],
        "account_link": account,
        "stop_link": (stop := account if preview else stop_link(reader)),
    }
    plain = compose("letters/letter", to=to, context=context)
    html = render_to_string("letters/letter.html", context)
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
        "Message-ID": make_msgid(domain=urlsplit(settings.PUBLIC_URL).hostname or "localhost"),
    }
    message = EmailMultiAlternatives(plain.subject, plain.body, to=plain.to, headers=headers)
    message.attach_alternative(html, "text/html")
    return Letter(message, html)
