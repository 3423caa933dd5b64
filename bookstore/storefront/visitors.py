"""Who is asking, and the little that a browser remembers for them in signed cookies."""

from datetime import timedelta
from typing import cast

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

from bookstore.readers.accounts import reader_of
from bookstore.readers.models import Reader


def current_reader(request: HttpRequest) -> Reader | None:
    return reader_of(request.user) if request.user.is_authenticated else None


def signed_in_reader(request: HttpRequest) -> Reader:
    """For views behind `login_required`."""
    return reader_of(cast(User, request.user))


class ListCookie:
    """The latest few words, oldest first. Keeping them costs no database write."""

    def __init__(self, name: str, *, limit: int, lifetime: timedelta) -> None:
        self.name, self.limit, self.lifetime = name, limit, lifetime

    def read(self, request: HttpRequest, *, owner: str = "") -> list[str]:
        """Empty if it was written for another owner."""
        words = request.get_signed_cookie(self.name, "", salt=owner, max_age=self.lifetime)
        return words.split("|") if words else []

    def write(self, response: HttpResponse, words: list[str], *, owner: str = "") -> None:
        if not words:
            response.delete_cookie(self.name, samesite="Lax")
            return
        response.set_signed_cookie(
            self.name,
            "|".join(words[-self.limit :]),
            salt=owner,
            max_age=self.lifetime,
            httponly=True,
            samesite="Lax",
            secure=settings.SESSION_COOKIE_SECURE,
        )
