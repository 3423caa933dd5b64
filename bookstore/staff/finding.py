"""What the admin's search boxes find."""

from django.contrib.auth.models import User
from django.db.models import Q

from bookstore.catalog.filters import Filters
from bookstore.catalog.lookup import find_book
from bookstore.catalog.search import search_books
from bookstore.readers.emails import EmailIds
from bookstore.readers.models import Reader


def find_book_ids(query: str, *, limit: int) -> list[int]:
    """Best first, hidden books too. A book's id, ISBN or SKU beats any title."""
    named = find_book(query.strip())
    found = search_books(query, Filters(include_hidden=True), limit=limit).ids
    return list(dict.fromkeys([named, *found] if named else found))[:limit]


def find_reader_ids(name: str) -> list[int]:
    """The readers with exactly this id, username or e-mail address."""
    name = name.strip()
    ids = {name, EmailIds().hide(name)}
    accounts = Q(username__iexact=name) | Q(email__iexact=name)
    return [
        *Reader.objects.filter(external_id__in=ids).values_list("pk", flat=True),
        *User.objects.filter(accounts, reader__isnull=False).values_list("reader", flat=True),
    ]
