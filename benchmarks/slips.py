"""How often search puts the right book first, for simulated slips of well-known names."""

import random
import re
from collections import Counter
from collections.abc import Callable

from benchmarks.harness import Bench
from bookstore.catalog.browse import browse_books
from bookstore.catalog.models import Book
from bookstore.catalog.search import search_books
from bookstore.catalog.titles import title_parts
from bookstore.core.text import fold

BEST_KNOWN = 1000
QUERIES_A_CALL = 3
TARGET = 0.95
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
BY_EAR = [
    *[("ph", "f"), ("ph", "v"), ("ie", "y"), ("ie", "ei"), ("ea", "ee"), ("ea", "ie"), ("ck", "k")],
    *[(r"y\b", "ee"), (r"y\b", "ie"), ("igh", "i"), ("ou", "ow"), ("ai", "ay"), ("tion", "shun")],
    *[("c(?=[aou])", "k"), ("c(?=[ei])", "s"), (r"(\w)\1", r"\1"), (r"er\b", "or"), ("wh", "w")],
]


def run(bench: Bench) -> None:
    books = list(Book.objects.filter(pk__in=browse_books(limit=BEST_KNOWN).ids).order_by("pk"))
    asked, right = Counter[str](), Counter[str]()
    for _ in range(QUERIES_A_CALL * bench.calls):
        book, kind = bench.random.choice(books), bench.random.choice(list(SLIPS))
        name_of = _author if bench.random.random() < 0.3 else _title
        query = SLIPS[kind](name_of(book), bench.random)
        if query != name_of(book):
            first = Book.objects.filter(pk__in=search_books(query, limit=1).ids).first()
            asked[kind] += 1
            right[kind] += bool(first) and name_of(first) == name_of(book)
    share = right.total() / asked.total()
    bench.report(
        f"the right book first, for {asked.total()} slips",
        f"{share:.1%}",
        ", ".join(f"{kind} {right[kind]}/{asked[kind]}" for kind in sorted(asked)),
        short_in="" if share >= TARGET else f"its share of {TARGET:.0%}",
    )


def _title(book: Book) -> str:
    return fold(title_parts(book.title).main)


def _author(book: Book) -> str:
    return fold(book.byline.partition(", ")[0])


def _at_a_letter(change: Callable[[str, str, random.Random], str]) -> Callable[..., str]:
    """`change` is given two letters in a row, of a word of four or more."""

    def slip(text: str, chance: random.Random) -> str:
        words = list(re.finditer("[a-z]{4,}", text))
        if not words:
            return text
        word = chance.choice(words)
        at = chance.randrange(word.start(), word.end() - 1)
        return text[:at] + change(text[at], text[at + 1], chance) + text[at + 2 :]

    return slip


def _next_key(letter: str, chance: random.Random) -> str:
    row = next(row for row in KEYBOARD if letter in row)
    at = row.index(letter)
    return chance.choice(row[max(at - 1, 0) : at] + row[at + 1 : at + 2])


def _by_ear(text: str, chance: random.Random) -> str:
    rules = [rule for rule in BY_EAR if re.search(rule[0], text)]
    return re.sub(*chance.choice(rules), text, count=1) if rules else text


def _run_together(text: str, chance: random.Random) -> str:
    spaces = [space.start() for space in re.finditer(" ", text)]
    at = chance.choice(spaces) if spaces else len(text)
    return text[:at] + text[at + 1 :]


def _two(text: str, chance: random.Random) -> str:
    return SLIPS["dropped letter"](_by_ear(text, chance), chance)


SLIPS: dict[str, Callable[[str, random.Random], str]] = {
    "dropped letter": _at_a_letter(lambda one, other, _: one),
    "doubled letter": _at_a_letter(lambda one, other, _: one + other + other),
    "swapped letters": _at_a_letter(lambda one, other, _: other + one),
    "wrong key": _at_a_letter(lambda one, other, chance: _next_key(one, chance) + other),
    "by ear": _by_ear,
    "run together": _run_together,
    "extra word": lambda text, chance: f"{text} {chance.choice(['novel', 'paperback', 'book'])}",
    "two slips": _two,
}
