"""Ids for books and readers that came without one. They cannot be taken for a shop's own."""

import re
import secrets

_UNMISTAKABLE = "23456789abcdefghjkmnpqrstuvwxyz"


def is_generated(public_id: str) -> bool:
    return re.fullmatch(f"[br]-[{_UNMISTAKABLE}]{{12}}", public_id) is not None


def new_book_id() -> str:
    return f"b-{_random_letters()}"


def new_reader_id() -> str:
    return f"r-{_random_letters()}"


def _random_letters() -> str:
    """Of one draw, since each is a system call and an import makes an id for every book."""
    base = len(_UNMISTAKABLE)
    number = secrets.randbelow(base**12)
    return "".join([_UNMISTAKABLE[number // base**place % base] for place in range(12)])
