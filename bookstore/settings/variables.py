"""Reading one environment variable. A wrong one is named, but never shown: it may be a secret."""

import math
import os
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)

ESCAPING = "In a password, write @ / ? # as %40 %2F %3F %23"

_known: set[str] = set()


def text(name: str) -> str:
    _known.add(name)
    return os.environ.get(name, "").strip()


def parsed(name: str, parse: Callable[[str], Value], *, default: Value, must_be: str) -> Value:
    """An empty variable is the same as none. `parse` raises for a wrong one."""
    try:
        return parse(given) if (given := text(name)) else default
    except (ValueError, LookupError, OSError):
        raise ImproperlyConfigured(f"{name} must be {must_be}.") from None


def whole_number(name: str, default: int, *, least: int = 1) -> int:
    return parsed(
        name,
        lambda given: _at_least(least, int(given)),
        default=default,
        must_be=f"a whole number, {least} or more",
    )


def seconds(name: str, default: float) -> float:
    return parsed(
        name,
        lambda given: _at_least(0.1, float(given)),
        default=default,
        must_be="a number of seconds, 0.1 or more",
    )


def choice(name: str, default: str, *others: str) -> str:
    choices = {option.lower(): option for option in (default, *others)}
    return parsed(
        name,
        lambda given: choices[given.lower()],
        default=default,
        must_be=f"one of {', '.join(choices.values())}",
    )


def each(parse: Callable[[str], Value]) -> Callable[[str], list[Value]]:
    return lambda given: [parse(item) for item in given.replace(",", " ").split()]


def split_url(url: str, *schemes: str) -> SplitResult:
    parts = urlsplit(url)
    # A password that is not escaped ends the host early, and the rest would show in messages.
    if parts.scheme not in schemes or "@" in parts.path + parts.query + parts.fragment:
        raise ValueError
    return parts


def origin(url: str) -> str:
    """As a browser writes it in the Origin header."""
    parts = split_url(url.lower().rstrip("/"), "http", "https")
    if not parts.hostname or parts.username or any(parts[2:]):
        raise ValueError
    usual_port = {"http": 80, "https": 443}[parts.scheme]
    host = parts.netloc.rpartition(":")[0] if parts.port == usual_port else parts.netloc
    return f"{parts.scheme}://{host.encode('idna').decode()}"


def unknown_names() -> list[str]:
    """Call this once every setting has been read."""
    return sorted(name for name in os.environ if name.startswith("GRUNDY_") and name not in _known)


def _at_least(least: Number, number: Number) -> Number:
    if not least <= number < math.inf:
        raise ValueError
    return number
