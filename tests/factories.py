"""Rows for tests, made the way the product makes them."""

from django.contrib.auth.models import User

from bookstore.catalog.models import Author, Book, BookGenre, Credit, Edition, Genre, Series
from bookstore.catalog.refresh import refresh_books
from bookstore.readers.accounts import reader_of
from bookstore.readers.models import Reader, Source
from bookstore.readers.ratings import rate_book

PASSWORD = "a password for tests"


def make_book(title="A Book", *, authors=(), genres=(), series=None, editions=(), **fields):
    """`authors`, `genres` and `series` are names; `editions` are dicts of Edition's fields."""
    if series:
        fields["series"] = Series.objects.get_or_create(name=series)[0]
    fields["trusted_ratings"] = fields.get("rating_count", 0)
    fields["trusted_stars"] = fields.get("star_sum", 0)
    book = Book.objects.create(title=title, **fields)
    for position, name in enumerate(authors):
        author = Author.objects.get_or_create(name=name)[0]
        Credit.objects.create(book=book, author=author, position=position)
    for position, name in enumerate(genres):
        genre = Genre.objects.get_or_create(name=name)[0]
        BookGenre.objects.create(book=book, genre=genre, position=position)
    for edition in editions:
        Edition.objects.create(book=book, **edition)
    refresh_books([book.pk])
    book.refresh_from_db()
    return book


def make_reader(username=None, **fields):
    """With a username, the reader has an account whose password is PASSWORD."""
    if username is None:
        return Reader.objects.create(**fields)
    reader = reader_of(User.objects.create_user(username, f"{username}@example.org", PASSWORD))
    Reader.objects.filter(pk=reader.pk).update(**fields)
    reader.refresh_from_db()
    return reader


def rate(reader, book, stars=5, **options):
    options.setdefault("source", Source.SITE)
    return rate_book(reader=reader, book_id=book.pk, stars=stars, **options)
