"""Ids for books and readers that came without one. They cannot be taken for a shop's own."""

from django.utils.crypto import get_random_string

_UNMISTAKABLE = "23456789abcdefghjkmnpqrstuvwxyz"


def new_book_id() -> str:
    return f"b-{get_random_string(12, _UNMISTAKABLE)}"


def new_reader_id() -> str:
    return f"r-{get_random_string(12, _UNMISTAKABLE)}"
