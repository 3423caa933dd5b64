"""What a note on a title, such as "(Penguin Classics)" or ": Workbook", says about the book.

Notes come here folded. Only one made wholly of words listed here is ignored, so a word that is
missing costs a pair on the duplicates screen and never a wrong merge.
"""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BINDINGS = _words(
    """
    paperback paperbacks softcover softback hardcover hardback hardbound cloth clothbound
    leather leatherbound leatherette binding spiral flexibound rack pb pbk ppb mmpb tpb hb hbk
    hc ebook epub pdf kindle audio audiobook audible cd mp3 cassette
    unabridged reprint reissue rpkg anniversary signed secondhand export jacket
    taschenbuch gebunden gebundene broschiert kartoniert horbuch ungekurzt broche relie poche
    tapa rustica bolsillo cartone brossura rilegato copertina tascabile tascabili capa brochura
    bolso gebonden inbunden haftad pocket storpocket heftet innbundet indbundet nidottu sidottu
    oprawa okladka brozovana vazana ciltli ciltsiz переплет обложка покет
    文庫 文庫版 単行本 新書 新装版 電子書籍 平装 精装 平裝 精裝 양장 양장본 반양장 문고판
    """
)
_IMPRINTS = _words(
    """
    classics classiques clasicos classici klassiker классика ace aladdin anchor arrow avon
    ballantine bantam baen berkley bloomsbury collins corgi daw dell dover everyman everymans faber
    fawcett flamingo fontana gollancz harlequin harper harpercollins harvest headline hodder jove
    knopf laurel macmillan mariner mira newbery nyrb oprah oprahs orbit pan pelican penguin
    perennial picador plume puffin roc scholastic scribner signet silhouette sphere tor vintage
    virago watermill wordsworth yearling zebra ballantines folio gallimard flammarion babel dtv
    reclam reclams rororo suhrkamp heyne goldmann diogenes knaur ullstein debolsillo alianza austral
    catedra anagrama alfaguara einaudi mondadori feltrinelli adelphi azbuka азбука
    """
)
# These say nothing beside a binding or an imprint.
_FILLERS = _words(
    """
    an the and in of s edition editions ed book books library series collection club market
    large movie film tv cover thrift popular contemporaries contemporary international departures
    world worlds oxford english american twentieth century great readers circle leaf fiction crime
    black lizard romance romances historical light science fantasy spectra collectors essential
    essentials barnes noble random house del new honor medal trophy childrens plays copy
    classic modern paper board format mass trade digital print tie used
    ausgabe livre de dura blanda edicion coleccion flessibile rigida oscar comum mole miekka twarda
    мягкая мягкии твердыи твердая эксклюзивная universal bibliothek
    """
)
# Bindings and imprints whose words, apart, may tell books apart: "Paper A", "Modern English".
_PHRASES = re.compile(
    r"\b(?:[abc] format|board books?|mass market|trade (?:paper|edition|format)|large print|tie in"
    r"|e books?|digital edition|used (?:copy|book)|second hand|del rey|modern (?:library|classic)"
    r"|(?:little|big) golden|first time books?|beginner books?|bright (?:and )?early|picturebacks?"
    r"|(?:sf|s f|fantasy) masterworks|library of america)\b"
)
_ANNIVERSARY = re.compile(r"\d+(?:th|st|nd|rd) (?=anniversary|century)")
_CJK_IMPRINT = re.compile(r"\S*(?:文庫|新書|コミックス|ノベルス|ブックス|丛书|叢書)")
_CLUB = re.compile(
    r"(?!level|stage)(?:[a-z]{3,} ){1,3}book club(?: \d+)?(?: paperback| hardcover)?"
)
_NUMBERED_LINE = re.compile(r"(?:harlequin|silhouette|mills (?:and )?boon)\b[a-z ]*\d*")
_A_NOVEL = re.compile(r"a novel|(?:ein |een |en )?roman|(?:una )?novela|romanzo|powiesc|роман")

# Another book made from, or to go with, the one that the title names.
_COMPANIONS = re.compile(
    r"\b(?:graphic|manga|comics?|companion|workbook|worksheets|journal|notebook|calendar|cookbook"
    r"|colou?ring|activity|sticker|summary|study guide|sparknotes|cliffs ?notes|york notes"
    r"|screenplay|script|young readers?|abridged|adapted|retold|simplified|box(?:ed)? ?set|boxset"
    r"|sampler|preview|students?|teachers?|pupils?|instructors?|answers?|answer key|solutions"
    r"|exercises|tests|coursebook|bookworms|penguin readers|classics illustrated"
    r"|arbeitsbuch|arbeitsheft|kursbuch|lehrbuch|lehrerband|lehrerhandbuch|schulerbuch|losungen"
    r"|cahier|eleve|professeur|corriges|bande dessinee|coffret|cuaderno|alumno|profesor|grafica"
    r"|quaderno|studente|insegnante|fumetti|caderno|aluno|quadrinhos|werkboek|tekstboek|cwiczenia"
    r"|podrecznik|тетрадь|учебник|комикс|манга)\b"
    r"|コミック版|漫画|マンガ|問題集|解答|教師用|练习册|練習冊|教师用书|学生用书|만화|워크북"
)
_SETS = re.compile(r"\b(?:omnibus|trilogy|collection|integrale|gesamtausgabe|sammelband)\b")
# One of several: a level, a part, a half, a number.
_ONE_OF_SEVERAL = re.compile(
    r"\b(?:level|stage|grade|year|part|pt|issue|step|unit|niveau|nivel|livello|stufe|teil|partie|parte"
    r"|часть|уровень|класс|first|second|third|fourth|beginners?|elementary|intermediate|advanced"
    r"|complete|[ivx]+|[a-h])\b|\d|^[上中下前後后상중하][巻卷册冊編编篇권]?$"
)
_SERIES_NOTE = re.compile(
    r"(?:an? (?P<single>.+) (?:novel|mystery|thriller|adventure)"
    r"|(?P<name>.+ (?:novels|mysteries|adventures|series|saga|chronicles|trilogy|reihe)))"
    r"(?: (?:paperback|hardcover|paper|cloth))?"
)


def is_ignorable(note: str) -> bool:
    """Whether it only names a binding or an imprint, or says that a novel is one."""
    if _COMPANIONS.search(note):
        return False
    if any(form.fullmatch(note) for form in (_A_NOVEL, _CJK_IMPRINT, _CLUB, _NUMBERED_LINE)):
        return True
    words = set(_PHRASES.sub("paperback", _ANNIVERSARY.sub("", note)).removeprefix("a ").split())
    if words & {"and", "collection"} and not words & _IMPRINTS:  # "Book and CD" is a set.
        return False
    telling = words - _FILLERS
    return bool(telling) and all(word in _BINDINGS or word in _IMPRINTS for word in telling)


def companion_words(text: str) -> set[str]:
    """Its words such as "workbook" and "graphic"."""
    return set(_COMPANIONS.findall(text))


def set_words(text: str) -> set[str]:
    return set(_SETS.findall(text))


def tells_books_apart(note: str) -> bool:
    if note.endswith(" edition"):  # "2nd edition" is the book, revised.
        return bool(_COMPANIONS.search(note))
    return bool(_COMPANIONS.search(note) or _ONE_OF_SEVERAL.search(note) or _SETS.search(note))


def series_named(note: str) -> str:
    """The series in "A Jack Ryan Novel" or "Jack Ryan Novels"; none in "Second Series"."""
    found = _SERIES_NOTE.fullmatch(note)
    name = found["single"] or found["name"] if found else ""
    numbered = re.search(r"\b(?:first|second|third|fourth|complete|level|part)\b|\d", name)
    return "" if numbered or _COMPANIONS.search(name) else name
