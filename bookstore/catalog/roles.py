"""What somebody did for a book, and the ways in which files say so."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from django.db import models


class Role(models.TextChoices):
    """Of two roles that one person has, the earlier is kept."""

    AUTHOR = "author"
    EDITOR = "editor"
    ILLUSTRATOR = "illustrator"
    TRANSLATOR = "translator"
    NARRATOR = "narrator"
    CONTRIBUTOR = "contributor"


class Contributor(NamedTuple):
    name: str
    role: str = Role.AUTHOR.value

    def __str__(self) -> str:
        """As a file has it."""
        return self.name if self.role == Role.AUTHOR else f"{self.name} ({self.role.capitalize()})"


# For each role: its names, their short forms, and what a title page puts before a name.
_TERMS = {
    Role.AUTHOR: (
        r"(?:goodreads |co-?|joint |main )?authors?|writer|creator|auteure?|autor(?:in|a|e)?"
        r"|verfasser(?:in)?|författare|автор|著者?|作者?|文|原作|지은이|지음|글",
        "aut|verf|text|story",
        "(?:written |text |story )?by",
    ),
    Role.EDITOR: (
        r"(?:series |general )?editors?|compiler|herausgeber(?:in)?|éditeur(?: scientifique)?"
        r"|editora|curatore|a cura di|redakt[öoø]r|редактор|составитель|編者?|編集|编|主编|엮음",
        "eds?|edt|comp|hrsg|hg|éd|dir|red|coord|org|ред|сост",
        "(?:edited|compiled|selected) by|herausgegeben von|sous la direction de|a cura di",
    ),
    Role.ILLUSTRATOR: (
        r"illustrat(?:ors?|ions?|orin|eur|rice|ore|ör)|ilustra(?:dora?|ciones|tor|cje)|artist"
        r"|cover art(?:ist)?|colou?rist|pencill?er|inker|letterer|dessinateur|zeichner(?:in)?"
        r"|иллюстратор|художник|イラスト|絵|画|绘|繪|그림",
        "ill|illus|illustr|ilus|il|art|ил|худож",
        r"(?:with )?(?:illustrated|illustrations|pictures|art) by|illustriert von"
        r"|illustré par|illustrations de|ilustrado por|ilustraciones de|illustrazioni di",
    ),
    Role.TRANSLATOR: (
        r"translat(?:ors?|ion)|übersetz(?:er|erin|ung)|traduct(?:eur|rice|ion|ora?)|traducción"
        r"|tradut(?:ora?|tore|trice)|tradução|vertaler|översättare|oversetter|tłumacz(?:enie)?"
        r"|překladatel|çevir(?:men|en)|переводчик|перевод|翻訳|訳者?|译者?|譯者?|옮긴이|옮김",
        "tr|trans|transl|trl|trad|übers|vert|tłum|çev|пер",
        r"(?:translated|translation)(?: from the \w+)? by|übersetzt von|aus dem \w+ von"
        r"|traduit(?: de l.\w+| du \w+)? par|traducido por|traducción de|traduzione di"
        r"|tradução de|vertaald door",
    ),
    Role.NARRATOR: (
        r"narrat(?:ors?|eur|rice|ore)|narradora?|reader|performer|sprecher(?:in)?|чтец|朗読",
        "narr|nrt",
        "(?:narrated|read|performed) by|gelesen von|lu par|narrado por",
    ),
    Role.CONTRIBUTOR: (
        r"contributors?|adapt(?:er|or|ation)|foreword|afterword|preface|introduction|notes"
        r"|photograph(?:er|s|y)|(?:writer|author) of [a-z ]{5,25}|annotator|commentator|designer"
        r"|vorwort|nachwort|mitwirkende[r]?|préface|prólogo|prefazione|предисловие|監修|解説",
        "intro|introd|ctb|pref|préf",
        r"(?:with an? )?(?:foreword|afterword|preface|introduction|photographs|notes|adapted) by",
    ),
}
_NAMES, _SHORT, _BEFORE = ("|".join(terms) for terms in zip(*_TERMS.values(), strict=True))
_ANY = rf"(?:{_NAMES}|{_SHORT})\.?(?: by)?"
_IN_FULL = rf"(?:{_NAMES}|(?-i:{_SHORT})(?=\.))\.?"  # "Smith, ed." but not "Smith, Ed."
# Left for `re` to compile at its first use, which most processes never come to.
_MARK = (
    rf"\s*[(\[（［【](?P<bracket>{_ANY}(?:\s*(?:[,/&・]|and)\s*{_ANY})*)[)\]）］】]\.?"
    rf"|(?:,| -|(?<=\d)[-.]|(?<=[^\x00-\x7f])(?=[ /／]\S{{1,3}}$)[ /／]) ?"
    rf"(?P<after>{_IN_FULL}(?:(?:,| and) {_IN_FULL})*)(?=$|,)"
    rf"|(?:^|[,.]? )(?P<before>(?:(?:edited|translated|illustrated|written) and )?(?:{_BEFORE})) "
)
_PLAIN_NAME = re.compile(r"(?:[A-Z][A-Za-z'.]*+ ?){1,2}")


class Stretch(NamedTuple):
    """Some names, and the roles of the last and of the others."""

    text: str
    last_role: str
    role: str


def split_at_roles(text: str) -> Iterator[Stretch]:
    """ "A, B (Editor), illustrated by C" gives "A, B" and "C"."""
    start, role = 0, Role.AUTHOR.value
    is_plain = _PLAIN_NAME.fullmatch(text) and text[:3] != "By "
    for mark in () if is_plain else re.finditer(_MARK, text, re.IGNORECASE):
        if mark["before"] and mark.start() and mark["before"].lower() == "by":
            continue  # "Books by Teens"
        said = mark["bracket"] or mark["after"]
        last = _role(said) if said else role
        is_plural = said and re.fullmatch(r"(?:eds|\w+ors)\.?", said, re.IGNORECASE)
        yield Stretch(text[start : mark.start()], last, last if is_plural else role)
        start, role = mark.end(), _role(mark["before"] or "author")
    yield Stretch(text[start:], role, role)


def _role(said: str) -> str:
    terms = re.split(r"\s*(?:[,/&・]|\band\b)\s*", said.replace(".", ""))
    terms = [form for term in terms for form in (term, term.removesuffix(" by"), f"{term} by")]
    for role, forms in _TERMS.items():
        if any(re.fullmatch("|".join(forms), term, re.IGNORECASE) for term in terms):
            return role.value
    return Role.CONTRIBUTOR.value
