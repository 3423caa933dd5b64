"""Genres from BISAC subjects, given as codes (FIC009020) or headings (FICTION / Fantasy / Epic)."""

import re

from bookstore.core.text import fold

# Each section's code, its heading, and the genre that it is shelved under.
_SECTIONS = [
    ("ANT", "Antiques & Collectibles", "Art & Music"),
    ("ARC", "Architecture", "Art & Music"),
    ("ART", "Art", "Art & Music"),
    ("BIB", "Bibles", "Religion & Spirituality"),
    ("BIO", "Biography & Autobiography", "Biography & Memoir"),
    ("BUS", "Business & Economics", "Business & Economics"),
    ("CGN", "Comics & Graphic Novels", "Graphic Novels"),
    ("CKB", "Cooking", "Food & Cooking"),
    ("COM", "Computers", "Computing"),
    ("CRA", "Crafts & Hobbies", "Crafts & Hobbies"),
    ("DES", "Design", "Art & Music"),
    ("DRA", "Drama", "Drama"),
    ("EDU", "Education", "Education"),
    ("FAM", "Family & Relationships", "Self-Help"),
    ("FIC", "Fiction", "Fiction"),
    ("FOR", "Foreign Language Study", "Languages"),
    ("GAM", "Games & Activities", "Crafts & Hobbies"),
    ("GAR", "Gardening", "Home & Garden"),
    ("HEA", "Health & Fitness", "Health"),
    ("HIS", "History", "History"),
    ("HOM", "House & Home", "Home & Garden"),
    ("HUM", "Humor", "Humour"),
    ("JNF", "Juvenile Nonfiction", "Children's"),
    ("JUV", "Juvenile Fiction", "Children's"),
    ("LAN", "Language Arts & Disciplines", "Languages"),
    ("LAW", "Law", "Law"),
    ("LCO", "Literary Collections", "Essays & Criticism"),
    ("LIT", "Literary Criticism", "Essays & Criticism"),
    ("MAT", "Mathematics", "Science & Nature"),
    ("MED", "Medical", "Health"),
    ("MUS", "Music", "Art & Music"),
    ("NAT", "Nature", "Science & Nature"),
    ("OCC", "Body, Mind & Spirit", "Religion & Spirituality"),
    ("PER", "Performing Arts", "Art & Music"),
    ("PET", "Pets", "Science & Nature"),
    ("PHI", "Philosophy", "Philosophy"),
    ("PHO", "Photography", "Art & Music"),
    ("POE", "Poetry", "Poetry"),
    ("POL", "Political Science", "Politics & Society"),
    ("PSY", "Psychology", "Psychology"),
    ("REF", "Reference", "Reference"),
    ("REL", "Religion", "Religion & Spirituality"),
    ("SCI", "Science", "Science & Nature"),
    ("SEL", "Self-Help", "Self-Help"),
    ("SOC", "Social Science", "Politics & Society"),
    ("SPO", "Sports & Recreation", "Sport"),
    ("STU", "Study Aids", "Education"),
    ("TEC", "Technology & Engineering", "Technology"),
    ("TRA", "Transportation", "Technology"),
    ("TRU", "True Crime", "Crime"),
    ("TRV", "Travel", "Travel"),
    ("YAF", "Young Adult Fiction", "Young Adult"),
    ("YAN", "Young Adult Nonfiction", "Young Adult"),
]
_KINDS_OF_FICTION = [
    ("FIC002", "Action & Adventure", "Adventure"),
    ("FIC003", "Anthologies", "Short Stories"),
    ("FIC004", "Classics", "Classics"),
    ("FIC005", "Erotica", "Erotica"),
    ("FIC006", "Espionage", "Thriller"),
    ("FIC009", "Fantasy", "Fantasy"),
    ("FIC012", "Ghost", "Horror"),
    ("FIC014", "Historical", "Historical Fiction"),
    ("FIC015", "Horror", "Horror"),
    ("FIC016", "Humorous", "Humour"),
    ("FIC019", "Literary", "Literary Fiction"),
    ("FIC022", "Mystery & Detective", "Mystery"),
    ("FIC024", "Occult & Supernatural", "Paranormal"),
    ("FIC027", "Romance", "Romance"),
    ("FIC028", "Science Fiction", "Science Fiction"),
    ("FIC029", "Short Stories", "Short Stories"),
    ("FIC030", "Suspense", "Thriller"),
    ("FIC031", "Thrillers", "Thriller"),
    ("FIC050", "Crime", "Crime"),
    ("FIC052", "Satire", "Humour"),
    ("FIC055", "Dystopian", "Dystopian"),
]
GENRE_NAMES = {genre for _, _, genre in _SECTIONS + _KINDS_OF_FICTION}
_BY_CODE = {code: genre for code, _, genre in _SECTIONS + _KINDS_OF_FICTION}
_BY_SECTION = {fold(heading): genre for _, heading, genre in _SECTIONS}
_BY_KIND = {fold(heading): genre for _, heading, genre in _KINDS_OF_FICTION}
_CODE = re.compile(r"([A-Z]{3})\d{6}\b")
_EROTIC_KINDS = re.compile(r"(?i)FIC0(?:27010|49030)|FICTION ?/.+/ ?EROTIC")


def bisac_genres(subject: str) -> list[str] | None:
    """None if this is not a BISAC subject at all."""
    genres = _shelved_under(subject)
    return [*genres, "Erotica"] if genres and _EROTIC_KINDS.match(subject) else genres


def _shelved_under(subject: str) -> list[str] | None:
    if code := _CODE.match(subject.upper()):
        genre = _BY_CODE.get(code[0][:6]) or _BY_CODE.get(code[1])
        return [genre] if genre else []
    section, *rest = (fold(part.partition("(")[0]) for part in subject.split("/"))
    if not rest or section not in _BY_SECTION:
        return None
    kind = _BY_KIND.get(rest[0]) if section.split()[-1] == "fiction" else None
    if kind and section == "fiction":
        return [kind]
    return [_BY_SECTION[section], *filter(None, [kind])]
