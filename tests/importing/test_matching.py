"""The matcher's grades. An import joins only the same; a reader's library may take the likely."""

import pytest

from bookstore.catalog.matching import Grade, Shortlist, compare
from bookstore.catalog.works import Work
from tests.factories import make_book

TITLES = {
    "same": [
        ("Emma", "EMMA (Signet Classics (Paperback))"),
        ("Emma (Dover Thrift Editions)", "Emma [Large Print]"),
        ("Emma", "Emma: A Novel"),
        ("Pup (A Little Golden Book)", "Pup (Board Book)"),
        ("Pup (First Time Books)", "Pup (B-Format Paperback)"),
        ("Emma (Modern Library Classics)", "Emma (E-book)"),
        ("Emma (Taschenbuch)", "Emma (Tapa dura)"),
        ("波の音 (新潮文庫)", "波の音（単行本）"),
        ("Angels & Demons", "Angels and Demons"),
        ("Les Misérables", "LES MISERABLES"),
        ("Oklahoma!", "Oklahoma"),
        ("Mort", "Mort (Discworld, #4)"),
        ("Mort (Discworld 4)", "Mort (The Discworld Series, Book 4)"),
        ("Mort (Discworld, #4)", "Mort (Discworld Novels (Paperback))"),
        ("Ebb (Sailor's Guide, #2)", "Ebb (Sailor's Guide to the Sea, #2)"),
        ("Akira, Vol. 2", "Akira (Volume Two)"),
        ("Akira, Tome 2", "Akira (Akira, #2)"),
        ("波の音 第01巻", "波の音（1）"),
        ("Maths (Workbook)", "Maths (Workbook) (Paperback)"),
    ],
    "likely": [
        ("Flow", "Flow: The Psychology of Optimal Experience"),
        ("Emma", "Emma (Lantern House)"),
        ("Biology", "Biology (2nd Edition)"),
        ("Night Watch", "Nightwatch"),
        ("Sabriel", "Sabriel (Book 1)"),
        ("Ban", "Bàn"),
        ("Mort", "Mort (Discworld Novels)"),
        ("Piano", "Piano (Book and CD)"),
        ("Fun (Maths Level A, #1)", "Fun (Maths Level B, #1)"),
        ("Fun (Maths, #1)", "Fun (Maths Plus, #1)"),
        ("Mistborn: The Final Empire", "The Final Empire (Mistborn, #1)"),
        ("Workbook (Physics, #1)", "Workbook (Chemistry, #1)"),
    ],
    "doubtful": [
        ("Coraline", "Coraline (Graphic Novel)"),
        ("Coraline", "Coraline: The Graphic Novel"),
        ("Dusk (Dusk, #1)", "Dusk (Dusk: The Manga, #1)"),
        ("Emma", "Emma (Abridged)"),
        ("Emma", "Emma (Penguin Readers)"),
        ("Emma", "Emma (Penguin Classics, Level 3)"),
        ("Dune", "Dune (The Dune Trilogy)"),
        ("Poems (Modern English)", "Poems (Modern American)"),
        ("Tales (Classic Crime)", "Tales (Classic Romance)"),
        ("Atlas (Europe)", "Atlas (Asia)"),
        ("Essays", "Essays (Second Series)"),
        ("Má", "Mà"),
        ("Fun (Maths, #1)", "Fun (Maths, #1, Workbook)"),
        ("Мой дом", "Мои дом"),
        ("Learning C", "Learning C++"),
        ("K-On!", "K-On!!"),
        ("Saga #1", "Saga, Vol. 1"),
        ("Saga", "Saga (Saga, #2)"),
        ("Magician: Apprentice", "Magician: Master"),
        ("The Color of Magic", "The Colour of Magic"),
    ],
    "different": [
        ("Maths (Pupil's Book)", "Maths (Workbook)"),
        ("Maths (Student's Book 2)", "Maths (Teacher's Book 2)"),
        ("Mathe (Kursbuch)", "Mathe (Arbeitsbuch)"),
        ("Maths (Level C)", "Maths (Level D)"),
        ("Maths (Level A, Book 1)", "Maths (Level B, Book 1)"),
        ("Fun (Maths, Book 1, Teacher's Edition)", "Fun (Maths, Book 1, Student Edition)"),
        ("Maths (Paper A)", "Maths (Paper B)"),
        ("Maths (Collins Book A)", "Maths (Collins Book C)"),
        ("Maths (CD A)", "Maths (CD B)"),
        ("Maths (B1)", "Maths (B2)"),
        ("Essays (First Series)", "Essays (Second Series)"),
        ("波の音 (上)", "波の音 (下)"),
        ("波の音（前編）", "波の音（後編）"),
        ("朝☆ 1", "朝★ 1"),
        ("朝＊ 1", "朝＋ 1"),
        ("Akira (Book 1)", "Akira (Book 2)"),
        ("Akira", "Akira, Vol. 2"),
        ("Akira, Vol. 1", "Akira, Vol. 1-3"),
        ("Saga (Saga, #1)", "Saga (Saga, #2)"),
        ("Rocky 2", "Rocky 3"),
        ("Tower, Part 1 (Thorn, #3)", "Tower, Part 2 (Thorn, #3)"),
        ("Emma", "Persuasion"),
    ],
}
AUTHORS = {
    "same": [
        ("Iain Banks", "Iain M. Banks"),
        ("Kurt Vonnegut", "KURT VONNEGUT JR."),
        ("J. Austen", "Jane Austen"),
        ("JK Rowling", "Joanne Rowling"),
        ("PRATCHETT TERRY", "Terry Pratchett"),
        ("Liu Cixin", "Cixin Liu"),
        ("Charlotte Bronte", "Charlotte Brontë"),
        ("Neil Gaiman", "Terry Pratchett; Neil Gaiman"),
        ("Bo Park (Illustrator); Ann Lee", "Ann Lee"),
        ("Anonymous; Ann Lee (Translator)", "Ann Lee"),
    ],
    "likely": [
        ("Various", "Various"),
        ("Fyodor Dostoevsky", "Fyodor Dostoyevsky"),
        ("Paul Lee", "Paula Lee"),
        ("Nancy Butler; Jane Austen", "Jane Austen"),
    ],
    "doubtful": [
        ("Anonymous", "Ann Lee"),
        ("", "Ann Lee"),
        ("Bill Bryson", "William Bryson"),
        ("George W. Bush", "George H. W. Bush"),
        ("Lê Thúy", "Lê Thủy"),
        ("Лев Толстой", "Leo Tolstoy"),
    ],
    "different": [
        ("Ann Lee Jr.", "Ann Lee Sr."),
        ("Tom Ash II", "Tom Ash III"),
        ("Alexandre Dumas père", "Alexandre Dumas fils"),
        ("Jane Austen", "Kaoru Mori"),
        ("Ann Lee; Cy Ng (Translator)", "Bo Park; Cy Ng (Translator)"),
    ],
}


def graded(row, book):
    verdict = compare(row, book)
    is_likely = verdict.grade == Grade.DOUBTFUL and verdict.likely
    return "likely" if is_likely else verdict.grade.name.lower()


def cases(table):
    return [(*pair, grade) for grade, pairs in table.items() for pair in pairs]


@pytest.mark.parametrize(("one", "other", "grade"), cases(TITLES))
def test_two_titles_by_one_author(one, other, grade):
    works = [Work.of(title, ["Ann Lee"]) for title in (one, other)]
    assert graded(*works) == graded(*reversed(works)) == grade


@pytest.mark.parametrize(("one", "other", "grade"), cases(AUTHORS))
def test_two_authors_of_one_title(one, other, grade):
    works = [Work.of("Poems", filter(None, names.split("; "))) for names in (one, other)]
    assert graded(*works) == grade


@pytest.mark.django_db
def test_a_shortlist_has_the_title_and_the_author_but_not_all_of_various():
    emma = make_book("Emma", authors=["Kaoru Mori"])
    persuasion = make_book("Persuasion", authors=["Jane Austen"])
    make_book("Stories", authors=["Various"])
    make_book("Sermons", authors=["George Austen"])
    rows = [Work.of("Emma", ["J. Austen"]), Work.of("Poems", ["Various"])]
    shortlist = Shortlist(rows)
    found = [[book.pk for book in shortlist.for_row(row)] for row in rows]
    assert found == [[emma.pk, persuasion.pk], []]
