"""The people in a cell, and what their names are made of."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from bookstore.catalog.roles import Contributor, Role, split_at_roles
from bookstore.core.scripts import UNSPACED_RUN
from bookstore.core.tables.lists import split_list
from bookstore.core.text import fold, name_key

# Stand-ins for a name, as keys. Two books by "Various" have nobody in common.
PLACEHOLDERS = frozenset(
    name_key(name)
    for name in """
    Anonymous, Anon, Unknown, Unknown Author, Author Unknown, No Author, Various,
    Various Authors, Various Artists, Multiple Authors, Assorted, Miscellaneous,
    Traditional, Uncredited, Unattributed, Collective, Collaborative, Not Available,
    Not Stated, Staff, Editors, Anonym, Anonyme, Anoniem, Anónimo, Anonimo, Anonim,
    Anonymus, Unbekannt, Diverse, Diverse Autoren, Verschiedene, Verschiedene Autoren,
    Autorenkollektiv, Collectif, Divers, Inconnu, Auteur inconnu, Varios,
    Varios autores, Autores varios, Desconocido, VV. AA., AA. VV., Autori vari,
    Sconosciuto, Desconhecido, Onbekend, Diverse auteurs, Okänd, Ukjent, Ukendt,
    Praca zbiorowa, Nieznany, Kolektif, Kolektiv autorů, Аноним, Неизвестный автор,
    Автор неизвестен, Коллектив авторов, Сборник, Συλλογικό, مجهول, مجموعة مؤلفين,
    Nhiều tác giả, Khuyết danh, 作者不詳, 不詳,
    不明, アンソロジー, 佚名, 无名氏, 匿名, 작자 미상, 미상
    """.split(",")  # noqa: SIM905
)
_NOBODY = {"", "n a", "na", "none", "not applicable na", "not applicable"}
# Known by one name, so that "Homer, Robert Fagles" is two people in any file.
_ONE_NAME = PLACEHOLDERS | set(
    """aeschylus aesop aristophanes aristotle avi boethius cicero clamp colette confucius epictetus
    euripides herge herodotus hesiod homer horace laozi livy lucretius moebius moliere novalis ovid
    plato plutarch rumi saki sappho seneca sophocles stendhal suetonius tacitus thucydides virgil
    voltaire xenophon""".split()  # noqa: SIM905
)
_GENERATIONS = {"jr": "jr", "junior": "jr", "fils": "jr", "filho": "jr", "hijo": "jr"}
_GENERATIONS |= {"sr": "sr", "senior": "sr", "pere": "sr", "ii": "ii", "iii": "iii", "iv": "iv"}
_SUFFIX = re.compile(
    r"(?:Jr|Sr|II|III|IV|(?-i:fils|père|hijo)|Ph\.? ?D|M\.D|Md|Inc|Ltd|LLC)\b\.?", re.IGNORECASE
)
_YEAR = (
    r"(?:(?:ca?\.|approximately) ?)?\d{1,4}\??(?: or \d{1,4})?(?: ?(?:B\.?C|A\.?D)\.?(?:E\.?)?)?"
)
_LIFE = rf"(?:(?:[bd]\.|fl\.|active|born|died) ?{_YEAR}|(?:{_YEAR})? ?[-–] ?{_YEAR}|{_YEAR} ?[-–]?)"
_SOON = r"(?=.{0,20}\d{3})"  # A year, that is.
# What a library adds to tell namesakes apart: dates, initials in full, and titles of honour.
_DATES = re.compile(rf"(?:(?:, ?| (?=\d{{4}}-)){_SOON}{_LIFE}| ?\({_SOON}{_LIFE}\.*\))\.*(?=$|,)")
_IN_FULL = re.compile(r" ?\([^\W\d][^()]*\)(?=$|[,.])")
_HONOUR = re.compile(r", (?:Sir|Dame|Lord|Lady|Saint|Baron|Baroness|graf)\.?(?=$|,)")
_OTHERS = re.compile(r",? \[?(?:et al|and others|u\. ?a|и др)\.?\]?$|\s(?:他|ほか|等|외)$")
_CLOSING_STOP = re.compile(r"(?<=[^\W\d]{3})[.,]$|(?<=\.)[.,]$")  # A library's "Joyce, James."
# "TOLKIEN J R R"
_INITIALS_LAST = re.compile(r"([^\s,.]{3,}) ((?:[A-ZА-Я](?:\. ?| )){1,3}[A-ZА-Я]\.?)")
_AND = re.compile(r",? (?:and|&|with|und|et|и) | / ")
_PARTICLES = {"da", "de", "del", "della", "der", "di", "du", "la", "le", "st", "van", "von"}
_PARTICLES |= {"den", "dos", "das", "do", "y", "i", "ten", "ter", "al", "el", "ben", "bin", "mac"}
# Common in a double given name, and hardly ever a surname.
_GIVEN_NAMES = frozenset(
    """maria jose luis luisa jesus angel antonio antonia carlos fernando francisco javier manuel
    miguel juan pablo alberto eduardo enrique ignacio ramon teresa isabel carmen elena ana joao
    pedro paulo anne jane mary elizabeth margaret louise""".split()  # noqa: SIM905
)
LISTS_FOR_A_HABIT = 5
LONGEST_LIST = 5000


class Name(NamedTuple):
    """Folded. Of "Martin Luther King Jr.": (martin, luther), king, jr."""

    given: tuple[str, ...]
    surname: str
    generation: str


@lru_cache(maxsize=16384)
def name_parts(name: str) -> Name:
    words = re.sub(r"(?<=.)\([^()]*\)", " ", name).replace(",", " ").split()
    suffixes = [fold(word) for word in words[1:] if _SUFFIX.fullmatch(word)]
    *given, surname = fold(" ".join(words[:1] + _words(" ".join(words[1:])))).split() or [name]
    if len(given) > 1 and surname in _GENERATIONS:
        suffixes.append(surname)
        surname = given.pop()
    generation = next(filter(None, map(_GENERATIONS.get, suffixes)), "")
    return Name(tuple(given), surname, generation)


def surname_key(name: str) -> str:
    """The part of a name that most spellings of it share."""
    return name_parts(name).surname


@lru_cache(maxsize=16384)
def is_placeholder(name: str) -> bool:
    return name_key(name) in PLACEHOLDERS


def rejoined(stored: Sequence[str], names: Collection[str]) -> list[str]:
    """Where "García Márquez" and "Gabriel" were stored as two, but `names` has them as one."""
    whole, found = {name_key(name): name for name in names}, list(stored)
    for at in reversed(range(len(found) - 1)):
        halves = found[at : at + 2]
        if name := whole.get(name_key(_IN_FULL.sub("", halves[-1]) + halves[0])):
            found[at : at + 2] = [name]
    return found


@lru_cache(maxsize=16384)
def read_contributor(text: str) -> Contributor:
    """One name as it stands, perhaps with a role: "Quentin Blake (Illustrator)"."""
    stretches = split_at_roles(text) if text.endswith((")", "]")) else ()
    found = [each for each in stretches if each.text.strip()]
    marked = len(found) == 1 and text.startswith(found[0].text)
    return Contributor(found[0].text.strip(), found[0].last_role) if marked else Contributor(text)


class AuthorColumn:
    """Reads cells of names. "Doyle, Arthur Conan" and "Stendhal, Roger Gard" look alike, so it
    goes by the other cells of their column."""

    def __init__(self, cells: Iterable[str] = ()) -> None:
        self._whole: set[str] = set()  # The keys of names about which there is no doubt.
        self._first_names: set[str] = set()
        habits: Counter[bool] = Counter()
        for cell in set(cells):
            parts = [_words(part) for part in re.split("[,;|]", cell)]
            is_list = all(len(words) > 1 and words[-1][-1] != "." for words in parts)
            if is_list or "," not in cell:
                self._whole.update(name_key("".join(words)) for words in parts)
                self._first_names.update(words[0] for words in parts if len(words) > 1)
            if len(parts) > 1 and ";" not in cell and (is_list or max(map(len, parts)) == 1):
                habits[is_list] += 1
        self._lists = habits[True] >= LISTS_FOR_A_HABIT + 10 * habits[False]
        self._known: dict[str, list[str]] = {}

    def split(self, cell: str) -> list[str]:
        """Each as `read_contributor` takes it."""
        if cell not in self._known:
            self._known[cell] = split_list(cell, self._read_item)
        return self._known[cell]

    def _read_item(self, text: str, alone: bool) -> list[str]:
        if len(text) > LONGEST_LIST:
            return [text]  # Too long for a name, as the import will say.
        found = []
        for stretch in split_at_roles(text):
            names = self._read_names(stretch.text, alone or stretch.role != Role.AUTHOR)
            roles = [*[stretch.role] * (len(names) - 1), stretch.last_role]
            found += [str(Contributor(*each)) for each in zip(names, roles, strict=False)]
        return found

    def _read_names(self, given: str, alone: bool) -> list[str]:
        given = _OTHERS.sub("", re.sub(r"^[,\s]*(?:(?:and|&) )?", "", given)).strip()
        text = _HONOUR.sub("", _DATES.sub("", given))
        text = _IN_FULL.sub("", text) if re.match(r"[^,]+, [^,(]+\(", text) else text
        if fold(text) in _NOBODY:
            return []
        if "," in given:
            text = _CLOSING_STOP.sub("", text)
        elif found := _INITIALS_LAST.fullmatch(text):
            text = f"{found[1]}, {found[2]}"
        # A library's heading, which is known by what was cut from it, is one person.
        is_heading = len(given) - len(text) > 3 and text.count(",") == 1
        sides = _AND.split(text) if alone else [text]
        # "Better Homes and Gardens" and "Dolce & Gabbana" are not two people.
        if not all(" " in side for side in sides):
            sides = re.split("[、，]", text)
        return [name for side in sides for name in self._read_commas(side, is_heading)]

    def _read_commas(self, text: str, is_heading: bool) -> list[str]:
        parts: list[str] = []
        suffixes: list[str] = []
        for part in filter(None, map(str.strip, text.split(","))):
            word, _, rest = part.partition(" ")
            if parts and _SUFFIX.fullmatch(part):
                suffixes[-1] += f" {part}"
            elif parts and rest and _SUFFIX.fullmatch(word):  # "Kurt, Jr. Vonnegut"
                parts[-1] += f" {rest}"
                suffixes[-1] += f" {word}"
            else:
                parts.append(part)
                suffixes.append("")
        pairs = range(0, len(parts) - 1, 2)
        if len(parts) % 2 or not all(
            self._is_inverted(parts[at], parts[at + 1], is_heading) for at in pairs
        ):
            return [part + suffix for part, suffix in zip(parts, suffixes, strict=True)]
        return [_turned(parts[at], parts[at + 1]) + suffixes[at] + suffixes[at + 1] for at in pairs]

    def _is_inverted(self, before: str, after: str, is_heading: bool) -> bool:
        """Whether these are a surname and given names, rather than two people."""
        surname = [word for word in _words(before) if fold(word) not in _PARTICLES]
        given = _words(after)
        if not given or not surname:
            return bool(given)
        # No full name ends in an initial, or in "van".
        if re.fullmatch(r"(?:\w\.-?)*\w\.?", given[-1]) or given[-1] in _PARTICLES:
            return True
        if is_heading or name_key(after + before) in self._whole:
            return True
        if is_placeholder(before) or is_placeholder(after) or "." in surname[0][:2]:
            return False
        if len(surname) == len(given) == 1:
            return not {name_key(before), name_key(after)} <= _ONE_NAME
        if len(surname) == 1:
            known = name_key(before) in _ONE_NAME or name_key(after) in self._whole
            return not (known or self._lists)
        if len(given) == 1:  # "García Márquez, Gabriel", or "Lemony Snicket, Seth"
            known = name_key(before) in self._whole or name_key(after) in _ONE_NAME
            unlikely = surname[0] in self._first_names and after not in self._first_names
            return not (known or "." in before or len(surname) > 2 or (self._lists and unlikely))
        # "Pérez Galdós, Benito María" and "Conan Doyle, Sir Arthur", but not "Ana Ruiz, Juan Pablo"
        if self._lists or len(surname) > 2 or fold(surname[0]) in _GIVEN_NAMES:
            return False
        return fold(given[-1]) in _GIVEN_NAMES or (len(given) == 2 and given[0] in ("Sir", "Dame"))


def _turned(surname: str, given: str) -> str:
    if UNSPACED_RUN.fullmatch(surname + given):  # There the surname does come first.
        return surname + given
    if given.startswith("of "):  # "Augustine, of Hippo"
        return f"{surname} {given}"
    trailing = [word for word in given.split() if _SUFFIX.fullmatch(word)]
    return " ".join([*_words(given), surname, *trailing])


def _words(name: str) -> list[str]:
    return [word for word in name.split() if not _SUFFIX.fullmatch(word)]
