"""Takes out of a wish the books, limits and dislikes that it names. The rest is its subject."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bookstore.catalog.audiences import ADULT_AGE
from bookstore.catalog.browse import known_facts
from bookstore.catalog.cards import BookCard, cards_by_id
from bookstore.catalog.filters import UNFILTERED, Filters
from bookstore.catalog.mentions import authors_in, books_called
from bookstore.catalog.models import Genre
from bookstore.core.models import Revision
from bookstore.core.revisions import kept_until_changed
from recommendations.engine.learn.words import whole_words
from recommendations.engine.wish import FILLER, MOODS, Sought, Wish, stems
from recommendations.wishes.limits import limits_in

LONGEST_WISH = 300
MOST_BOOKS = 5
MOST_SOUGHT = 12
MOST_LOOKUPS = 8
BOOKS_FOR_A_NAME = 3
MOST_CLAUSES_IN_A_TITLE = 4

_TAKEN = "\0"  # Stands for each character that has been understood, so that places hold.
_LIKE = re.compile(
    r"\b(?:(?P<unsure>(?:i|we|he|she|who|would|['’]d) (?:\w+ly )?(?:like|love|enjoy)s?|likes|loves)"
    r"|like|similar to|(?:for )?(?:an? )?fans? of|liked|loved|enjoyed"
    r"|(?:style|vein) of|reminiscent of) "
    # "Agatha Christie, but modern". One capital may be only the start of "Dark but funny".
    r"|^(?-i:(?=[A-Z]\S* (?:[a-z]+ )*[A-Z][^,]*?,? (?:but|meets) ))",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[,;:!?\0]|(?<!\b\w)\.(?!\w)|$"
    r"| (?=(?:and|or|but|for|with|without|about|by|only|except|set|meets|please|in|that|&) ?\b)",
    re.IGNORECASE,
)
_ANOTHER = re.compile(r"[\"”’']?(?:,? (?:and|or|&|meets)|,) ", re.IGNORECASE)
_BY = re.compile(r" by [^,;\0]+?(?=[,;\0]|$| (?:and|or|but|for|with) )", re.IGNORECASE)
_UNWANTED = re.compile(
    r"\b(?:(?:with )?no|not|nothing|less|(?<!world )(?<!life )(?<!living )without)"
    r"(?: (?:too|so|as|very|any|much|about|with|an?|the))* "
    r"(?P<words>[^\W\d][\w-]+(?: (?:or|nor) [^\W\d][\w-]+)*)"
    r"(?= *(?:$|[,.;!?\0]|(?:and|but|please)\b))",
    re.IGNORECASE,
)
_SAID_OTHERWISE = {
    re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE): word
    for pattern, word in {
        "funnier|funniest|(?:(?:to|that will) )?makes? \\w+ laugh": "funny",
        "darker|darkest": "dark",
        "gentler|co[sz]ier": "gentle",
        "scarier": "scary",
        "page[- ]?turners?|unputdownable": "gripping",
        "feel[- ]?good|happier|(?:to )?cheer \\w+ up": "uplifting",
        "love stor(?:y|ies)": "romance of two people falling in love",
        "non[- ]fiction": "nonfiction",
        "dystopias?": "dystopian",
        "sci[- ]?fi": "science fiction",
    }.items()
}
# Whom it is for is not what it is about.
_RECIPIENT = re.compile(
    r"\b(?:(?:an? )?(?:birthday |christmas )?(?:present|gift) for (?:my |our |an? )?\w+"
    r"|(?:for|^) ?(?:my|our) (?:mum|mom|mother|dad|father|wife|husband|partner|sister|brother|son"
    r"|daughter|aunt|uncle|niece|nephew|gran\w*|\w*friend|book (?:club|group))"
    r"|for me)\b(?: (?:who|that))?(?: (?:likes|loves|enjoys|is into)\b)?",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"^(?:\W|(?:i|we|am|m|d|would|like|want|need|looking|for|please|something|anything|some|but"
    r"|and|who|loves|likes|an?(?= (?:book|novel))|books?|novels?|about)\b)+",
    re.IGNORECASE,
)
_LOOSE_ENDS = re.compile(r"^(?:[\s,;]|(?:and|but|or)\b)+|(?:[\s,;]|\b(?:and|but|or))+$", re.I)


class Understood(NamedTuple):
    """Something in the words that was not taken as their subject."""

    name: str  # A filter's, or "like", "without" or "ignored".
    value: str
    label: str
    q_without: str  # The words to ask with, to be rid of it.


class Asked(NamedTuple):
    wish: Wish
    filters: Filters
    understood: list[Understood]


class _Sentence:
    def __init__(self, text: str) -> None:
        self.whole = self.rest = " ".join(text[:LONGEST_WISH].replace(_TAKEN, " ").split())
        self.understood: list[Understood] = []
        self.ruled_out: list[int] = []

    def take(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + _TAKEN * (end - start) + self.rest[end:]

    def tell(self, name: str, value: Any, label: str, start: int, end: int) -> None:
        without = _tidy(f"{self.whole[:start]} {self.whole[end:]}")
        self.understood.append(Understood(name, str(value), label, without))


def read_wish(
    text: str,
    filters: Filters = UNFILTERED,
    *,
    like: Sequence[int] = (),
    moods: Sequence[str] = (),
) -> Asked:
    """A filter that is given outright wins over one in the words."""
    sentence = _Sentence(text)
    books = [*like, *_books_named(sentence, MOST_BOOKS - len(like))]
    for name, value, label, span in limits_in(sentence.rest):
        sentence.take(*span)
        if not known_facts().issuperset(Filters(**{name: value}).facts_needed()):
            # It would rule out every book.
            sentence.tell("ignored", name, f"{label}: not known of our books, so ignored", *span)
        elif getattr(filters, name) is None:
            filters = replace(filters, **{name: value})
            sentence.tell(name, value, label, *span)
    unwanted: list[Sought] = []
    for match in _UNWANTED.finditer(sentence.rest):
        if things := _things(_plainly(match["words"]).replace(" nor ", " ")):
            sentence.take(*match.span())
            # "Scary, but not too scary" still asks for a scary book.
            wanted = {each.words[0].lower() for each in _things(_plainly(sentence.rest))}
            if things := [each for each in things if each.words[0].lower() not in wanted]:
                unwanted += things
                sentence.tell("without", match["words"], match[0].capitalize(), *match.span())

    subject = _plainly(_RECIPIENT.sub(" ", sentence.rest.replace(_TAKEN, " ")))
    subject = " ".join(subject.split())
    authors: list[int] = []
    for name, ids in authors_in(subject).items():
        # A life of Churchill is not by him.
        if not re.search(rf"\b(?:about|of|on|like|to) {re.escape(name)}", subject, re.IGNORECASE):
            subject = subject.replace(f"by {name}", " ").replace(name, " ")
            authors += ids
    subject = " ".join([*moods, _tidy(_OPENING.sub("", subject))]).strip()
    things = _things(subject)
    if things and all(each.words[0] in MOODS for each in things):
        # By itself, the text model takes "dark" for a subject, and finds books on dark matter.
        subject = f"a {', '.join(word for each in things for word in each.words[1:3])} novel"
    sought = [Sought(author_ids=tuple(authors)), *things] if authors else things
    if not (sought or books or sentence.understood or _is_chat(sentence.whole)):
        sought = [Sought()]  # It has no answer.
    wish = Wish(
        text=subject if things else "",
        sought=tuple(sought[:MOST_SOUGHT]),
        unwanted=tuple(unwanted[:MOST_SOUGHT]),
        ruled_out=tuple(sentence.ruled_out),
        by=tuple(authors),
        like=tuple(dict.fromkeys(books)),
        # Most of the shortest books are children's, and "a short, sad book" does not mean those.
        likely_age=ADULT_AGE if (filters.length or filters.pages_to) and not books else None,
    )
    return Asked(wish, filters, sentence.understood)


def _books_named(sentence: _Sentence, most: int) -> list[int]:
    """After "like" and its kin, one title or a list of them."""
    books: list[int] = []
    titles, lookups = 0, 0
    for cue in _LIKE.finditer(sentence.whole):
        start = cue.end()
        taken_from = cue.start()
        while titles < most and lookups < MOST_LOOKUPS and (tail := sentence.rest[start:]):
            # "I like horses" names no book, even if one is called that.
            if (cue["unsure"] or start > cue.end()) and tail.islower() and _is_one_word(tail):
                break
            ends = sorted({end.start() for end in _CLAUSE_END.finditer(tail)} - {0})
            phrases = [tail[:end] for end in ends[:MOST_CLAUSES_IN_A_TITLE]]
            lookups += 1
            if not (mention := books_called(phrases[::-1])):
                break
            end = start + len(mention.phrase)
            if by := _BY.match(sentence.rest, end):
                end = by.end()
            another = _ANOTHER.match(sentence.rest, end)
            cards = _first_volumes(mention.book_ids)[:BOOKS_FOR_A_NAME]
            if not cards:
                break
            name = cards[0].title if mention.is_title else mention.phrase
            first_of_several = another and start == cue.end() and _is_titled(another)
            span = (start, another.end()) if another and first_of_several else (taken_from, end)
            sentence.tell("like", cards[0].public_id, f"Like {name}", *span)
            sentence.take(taken_from, end)
            books += [card.id for card in cards]
            sentence.ruled_out += mention.about_it
            titles += 1
            if not another:
                break
            start, taken_from = another.end(), end
    return books


def _first_volumes(book_ids: list[int]) -> list[BookCard]:
    """In the order given, with one book for each series."""
    series: dict[int, list[BookCard]] = {}
    for card in cards_by_id(book_ids).values():
        series.setdefault(card.series_id or -card.id, []).append(card)
    in_a_series = [cards for key, cards in series.items() if key > 0]
    # The rest of what is called "Harry Potter" is books about it.
    is_a_series = len(in_a_series) == 1 and 2 * len(in_a_series[0]) > len(book_ids)
    return [
        min(cards, key=lambda card: (card.last_volume is not None, abs((card.volume or 0) - 1)))
        for cards in (in_a_series if is_a_series else series.values())
    ]


def _is_chat(text: str) -> bool:
    """As "a good book for my dad" is, where any will do. "1984" is not."""
    return not text or (" " in text and bool(whole_words(text)))


def _is_titled(before: re.Match[str]) -> bool:
    return before.string[before.end() :][:1].isupper()


def _is_one_word(tail: str) -> bool:
    return len(_CLAUSE_END.split(tail)[0].split()) < 2


def _plainly(text: str) -> str:
    for pattern, word in _SAID_OTHERWISE.items():
        text = pattern.sub(word, text)
    return text


def _tidy(text: str) -> str:
    return _LOOSE_ENDS.sub("", re.sub(r"(?: ?,)+", ",", " ".join(text.split())))


def _things(text: str) -> list[Sought]:
    """A thing for each telling word. A mood has its synonyms, and a genre's name its genre."""
    words = [word for word in dict.fromkeys(whole_words(text)) if word not in FILLER]
    ways = [MOODS.get(word, (word,)) for word in words[:MOST_SOUGHT]]
    terms = [set(stems(each)) for each in ways]
    typed = {word.lower(): word for word in re.findall(r"\w+", text)}
    ways = [each if each[1:] else (typed.get(each[0], each[0]),) for each in ways]
    every = set().union(*terms)
    named = {pk: name for term in every for pk, name in _genres().get(term, ()) if name <= every}
    # "Science fiction" names neither Science nor Fiction.
    named = {pk: name for pk, name in named.items() if not any(name < n for n in named.values())}
    return [
        Sought(each, tuple(sorted(pk for pk, name in named.items() if name & own)))
        for each, own in zip(ways, terms, strict=True)
    ]


@kept_until_changed(Revision.Topic.CATALOGUE)
def _genres() -> dict[str, list[tuple[int, frozenset[str]]]]:
    """Each genre's id and the stems of its name, under one of those stems."""
    genres: dict[str, list[tuple[int, frozenset[str]]]] = {}
    for pk, name in Genre.objects.values_list("pk", "name"):
        if terms := stems([word for word in whole_words(_plainly(name)) if word not in FILLER]):
            genres.setdefault(terms[0], []).append((pk, frozenset(terms)))
    return genres
