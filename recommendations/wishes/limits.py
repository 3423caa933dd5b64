"""The ages, lengths and prices that an English sentence asks for, as the catalogue's filters."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from bookstore.catalog.audiences import ADULT_AGE
from bookstore.catalog.filters import LENGTHS

_NUMBERS = {
    word: number
    for number, word in enumerate(
        """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen""".split(),  # noqa: SIM905
        start=1,
    )
}
_STAGES_OF_LIFE = {
    "bab(?:y|ies)": 1,
    "toddlers?": 2,
    "pre-?schoolers?": 4,
    "(?:young|little|small) (?:child|children|kids?)": 5,
    "child|children|kids?": 9,
    "tweens?|pre-?teens?": 11,
    "teens?|teenagers?|young adults?|teenage (?:boy|girl|son|daughter)s?": 15,
    "adults?|grown[- ]?ups?": ADULT_AGE,
}
_N = rf"(?:\d{{1,2}}|(?a:{'|'.join(_NUMBERS)}))"
_AGES = rf"(?P<age>{_N})(?: ?(?:-|–|to|or|and) ?{_N})?"
_YEARS_OLD = rf"{_AGES}[- ]?(?:(?:years?|yrs?)[- ]olds?|y/?o)"
_ALONE = r"^|(?<=, )"
_PERSON = r"(?:boy|girl|son|daughter|niece|nephew|grand\w+|child|children|kid|reader)s?"
_WHOSE = r"(?:(?:an?|my|our|her|his) )?"
_UNDER = r"(?:under|below|less than|fewer than|no more than|up to|at most|max)"
_MONEY = r"\d{1,6}(?:[.,]\d\d)?"
_BOOK = r"(?:book|read|novel|one)s?"
_CLAUSE_END = r"(?= *(?:$|[,.;!?]|(?:and|but|about|with|for|please|like)\b))"


class Limit(NamedTuple):
    name: str  # Of the filter.
    value: Any
    label: str
    span: tuple[int, int]


def _age(match: re.Match[str]) -> int:
    return _NUMBERS.get(match["age"].lower()) or int(match["age"])


def _always(value: Any) -> Callable[[re.Match[str]], Any]:
    return lambda _: value


# The first rule of a filter that fits counts. A story about a ten-year-old is not for one.
_RULES = [
    (name, re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])", re.IGNORECASE), value)
    for name, pattern, value in [
        ("age", rf"(?:for (?:\w+ ){{0,2}}?|my |our |{_ALONE}){_YEARS_OLD}(?: {_PERSON})?", _age),
        ("age", rf"(?:for {_WHOSE}(?:{_PERSON},? )?|{_ALONE})age[ds]? {_AGES}\+?", _age),
        ("age", rf"(?<!\bat )(?<!\bthe )(?<!\bfrom )ages? {_AGES}\+?{_CLAUSE_END}", _age),
        ("age", rf"(?:for \w+|my) {_PERSON},? (?:of|(?:who )?is) {_AGES}{_CLAUSE_END}", _age),
        *(
            ("age", rf"for {_WHOSE}(?:{stage})", _always(age))
            for stage, age in _STAGES_OF_LIFE.items()
        ),
        ("age", rf"(?:children|kid)['’]?s['’]? (?:{_BOOK}|story|stories)", _always(9)),
        ("age", rf"ya|(?<!about a )young[- ]adult|teen(?:age)? (?:{_BOOK}|fiction)", _always(15)),
        ("age", r"middle[- ]grade", _always(10)),
        ("age", r"picture books?|bedtime stor(?:y|ies)(?!\w)", _always(4)),
        ("pages_to", rf"{_UNDER} (\d{{1,4}}) pages", lambda match: int(match[1])),
        ("pages_to", r"(?:not|nothing) too long", _always(LENGTHS["medium"][2])),
        (
            "length",
            r"(?<!too )(?<!not )(?<!is )short(?:er|ish)?(?! (?:stor|fiction|of\b|history))"
            r"|quick reads?",
            _always("short"),
        ),
        (
            "length",
            rf"(?:long(?:er)?|thick)(?= {_BOOK})|(?:something|but|and) long(?:er)?{_CLAUSE_END}"
            r"|doorstop(?:per)?",
            _always("long"),
        ),
        (
            "max_price",
            rf"(?:for )?{_UNDER} (?:[£$€] ?({_MONEY})"
            rf"|({_MONEY}) ?(?:[£$€]|pounds?|dollars?|euros?))",
            lambda match: Decimal((match[1] or match[2]).replace(",", ".")),
        ),
    ]
]
_LABELS: dict[str, Callable[[Any], str]] = {
    "age": lambda age: f"For age {age}" if age < ADULT_AGE else "For adults",
    "length": lambda length: LENGTHS[length][0],
    "pages_to": "Up to {} pages".format,
    "max_price": "Price up to {}".format,
}


def limits_in(text: str) -> Iterator[Limit]:
    found = set()
    for name, pattern, value_of in _RULES:
        if name not in found and (match := pattern.search(text)):
            found.add(name)
            value = value_of(match)
            yield Limit(name, value, _LABELS[name](value), match.span())
