"""Ids for books and readers that came without one. They cannot be taken for a shop's own."""

import re

from django.utils.crypto import get_random_string

_UNMISTAKABLE = "23456789abcdefghjkmnpqrstuvwxyz"


def is_generated(public_id: str) -> bool:
    return re.fullmatch(f"[br]-[{_UNMISTAKABLE}]{{12}}", public_id) is not None


def new_book_id() -> str:
    return f"b-{get_random_string(12, _UNMISTAKABLE)}"


def new_reader_id() -> str:
    return f"r-{get_random_string(12, _UNMISTAKABLE)}"
