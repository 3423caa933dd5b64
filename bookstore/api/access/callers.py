"""The kinds of caller, and the rules that admit them."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from bookstore.readers.models import Reader


class Scope(StrEnum):
    READ = "read"
    FEEDBACK = "feedback"
    CATALOGUE = "catalogue"

    @classmethod
    def granted(cls, feedback: bool, catalogue: bool = False) -> tuple["Scope", ...]:
        held = {cls.READ: True, cls.FEEDBACK: feedback, cls.CATALOGUE: catalogue}
        return tuple(scope for scope in held if held[scope])


class CallerKind(StrEnum):
    """Each value is how messages and the reference name the kind."""

    NOBODY = "anyone"
    SESSION = "a signed-in reader"
    TOKEN = "a reader's token"
    SIGNATURE = "a reader's signature"
    KEY = "an API key"


class Caller(NamedTuple):
    kind: CallerKind
    name: str  # What their calls are counted under.
    scopes: tuple[Scope, ...] = (Scope.READ,)
    reader: Reader | None = None
    signed_id: str = ""  # Whom a signature names. They may be no reader yet.


# The kinds of caller that may make a call, each with the scope that it needs.
Rule = Mapping[CallerKind, Scope]

READERS = frozenset({CallerKind.SESSION, CallerKind.TOKEN})
SIGNED = frozenset({CallerKind.SIGNATURE})
BACK_ENDS = frozenset({CallerKind.KEY})

ANYONE: Rule = dict.fromkeys(CallerKind, Scope.READ)
SEE_SHELVES: Rule = dict.fromkeys(READERS | SIGNED | BACK_ENDS, Scope.READ)
SEE_PREDICTIONS: Rule = dict.fromkeys(READERS | BACK_ENDS, Scope.READ)
# A key that was made only to fetch shelves cannot list what every customer has read.
SEE_HISTORY: Rule = dict.fromkeys(READERS, Scope.READ) | {CallerKind.KEY: Scope.FEEDBACK}
GIVE_FEEDBACK: Rule = dict.fromkeys(READERS | BACK_ENDS, Scope.FEEDBACK)
MANAGE_READERS: Rule = {CallerKind.KEY: Scope.FEEDBACK}
EDIT_CATALOGUE: Rule = {CallerKind.KEY: Scope.CATALOGUE}
# A stolen token must not be able to make another that outlives it.
MANAGE_TOKENS: Rule = {CallerKind.SESSION: Scope.READ}


def describe(rule: Rule) -> str:
    """Whom a rule admits, in words."""
    if CallerKind.NOBODY in rule:
        return CallerKind.NOBODY.value
    return " or ".join(
        kind.value
        if kind is CallerKind.SESSION or rule[kind] is Scope.READ
        else f"{kind} with the {rule[kind]} scope"
        for kind in CallerKind
        if kind in rule
    )
