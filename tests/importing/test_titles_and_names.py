import pytest

from bookstore.catalog.people import AuthorColumn
from bookstore.catalog.series import series_key
from bookstore.catalog.titles import Title, split_title

ITSELF = ...  # The title stays whole.


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Eric (Discworld, #9; Rincewind #4)", ("Eric", "Discworld", 9)),
        ("Interlude (Argeneau #15.5)", ("Interlude", "Argeneau", 15.5)),
        ("Boxed Set (Earthsea, #1-4)", ("Boxed Set", "Earthsea", 1, 4)),
        ("Mossflower (Redwall, Book II)", ("Mossflower", "Redwall", 2)),
        ("Ebb (Tides, #2) (Paperback)", ("Ebb (Paperback)", "Tides", 2)),
        ("Ebb (Book 2 of the Tides)", ("Ebb", "the Tides", 2)),
        ("Ebb (The Tides, 2)", ("Ebb", "The Tides", 2)),
        ("Ebb (Tides ; 2)", ("Ebb", "Tides", 2)),
        ("Ebb (Tides, Vol. 1000)", ("Ebb", "Tides", 1000)),
        ("Ebbe (Gezeiten-Saga 2)", ("Ebbe", "Gezeiten-Saga", 2)),
        ("Odpływ (Pływy, tom 2)", ("Odpływ", "Pływy", 2)),
        ("Ebb: Tides Series, Book 2", ("Ebb", "Tides Series", 2)),
        ("Ebb: Tides, Book Two (Unabridged)", (ITSELF, "Tides", 2)),
        ("Talks: A Dialogue, Book 3", (ITSELF, "Talks: A Dialogue", 3)),
        ("Ebb: A Novel: Tides Series, Book 2", ("Ebb: A Novel", "Tides Series", 2)),
        ("Ebb: Book Two of The Tides", ("Ebb", "The Tides", 2)),
        ("Bleach, Volume 03", (ITSELF, "Bleach", 3)),
        ("Bleach Vol.1000", (ITSELF, "Bleach", 1000)),
        ("Bleach, Vol. 1-3", (ITSELF, "Bleach", 1, 3)),
        ("Bleach #7", (ITSELF, "Bleach", 7)),
        ("Fables, Vol. 8: Wolves", (ITSELF, "Fables", 8)),
        ("X-Men: Legacy, Vol. 4", (ITSELF, "X-Men: Legacy", 4)),
        ("Tides, Book 2: Ebb", (ITSELF, "Tides", 2)),
        ("Les Vagues, Tome 2", (ITSELF, "Les Vagues", 2)),
        ("Les Vagues - Tome 2 - Le Reflux", (ITSELF, "Les Vagues", 2)),
        ("Les Vagues T02", (ITSELF, "Les Vagues", 2)),
        ("Les Vagues, t. 2 : Le Reflux", (ITSELF, "Les Vagues", 2)),
        ("Wellen Band 2", (ITSELF, "Wellen", 2)),
        ("Wellen (Bd. 2)", (ITSELF, "Wellen", 2)),
        ("Las olas, tomo IV", (ITSELF, "Las olas", 4)),
        ("Волны. Том 2", (ITSELF, "Волны", 2)),
        ("Sóng - Tập 2", (ITSELF, "Sóng", 2)),
        ("波の音 第01巻", (ITSELF, "波の音", 1)),
        ("波の音第二十三巻", (ITSELF, "波の音", 23)),
        ("波の音 ３巻", (ITSELF, "波の音", 3)),
        ("波の音（4）", (ITSELF, "波の音", 4)),
        ("波の音 5 (ジャンプコミックス)", (ITSELF, "波の音", 5)),
        ("파도 3권", (ITSELF, "파도", 3)),
        ("Hobbit, The", ("The Hobbit",)),
        *(
            (title, (ITSELF,))
            for title in [
                *("Emma (Penguin Classics)", "Crow Lake (Radio Book Club #7)", "Akira (Book #2)"),
                *("Ebb (Paperback, 2)", "Ebb (Tides, 2019)", "Diary: May, 12", "Ebb (Workbook, 2)"),
                *("The Jungle Book 2", "La noche del 10", "Fahrenheit 451", "Abandon 2"),
                *("Maths (Student's Book 2)", "Candide (Folio, no. 12)", "波の音 全3巻"),
                *(
                    "Love Potion No. 9",
                    "Us (When No One Looks)",
                    "Ebb (Romance, No. 823)",
                    "Peak: To Be Number 1",
                ),
            ]
        ),
    ],
)
def test_a_title_gives_up_its_series(text, parts):
    assert split_title(text) == Title(text if parts[0] is ITSELF else parts[0], *parts[1:])


def test_a_series_is_known_without_its_article_or_the_word_series():
    assert (
        len({series_key(name) for name in ["Tides", "The Tides", "TIDES series", "Tides, The"]})
        == 1
    )
    assert series_key("Die Wellen-Reihe") == series_key("Wellen")
    assert len({series_key(name) for name in ["朝＊", "朝＋", "朝", "The", "Series"]}) == 5


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Austen, Jane", "Jane Austen"),
        ("Le Guin, Ursula K.", "Ursula K. Le Guin"),
        ("Vargas Llosa, Mario", "Mario Vargas Llosa"),
        ("Pérez Galdós, Benito María", "Benito María Pérez Galdós"),
        ("Ortega y Gasset, José Luis", "José Luis Ortega y Gasset"),
        ("Conan Doyle, Sir Arthur", "Sir Arthur Conan Doyle"),
        ("Ana Ruiz, Juan Pablo", "Ana Ruiz; Juan Pablo"),
        ("Beethoven, Ludwig van", "Ludwig van Beethoven"),
        ("Doyle, Arthur Conan, Sir, 1859-1930.", "Arthur Conan Doyle"),
        ("Lewis, C. S. (Clive Staples), 1898-1963.", "C. S. Lewis"),
        ("Lewis, C. S. (Clive Staples), 1898-1963, author.", "C. S. Lewis"),
        ("Ortega y Gasset, José Luis, 1883-1955", "José Luis Ortega y Gasset"),
        ("Hugo, Victor (1802-1885). ", "Victor Hugo"),
        ("Chaucer, Geoffrey, -1400.", "Geoffrey Chaucer"),
        ("Lee, Ann, b. 1950", "Ann Lee"),
        ("Толстой, Лев, 1828-1910.", "Лев Толстой"),
        ("King, Martin Luther, Jr., 1929-1968.", "Martin Luther King Jr."),
        ("Kurt Vonnegut, Jr.", "Kurt Vonnegut Jr."),
        ("Kurt, Jr. Vonnegut", "Kurt Vonnegut Jr."),
        ("William Strunk, Jr., E.B. White", "William Strunk Jr.; E.B. White"),
        ("Pratchett, Terry; Gaiman, Neil", "Terry Pratchett; Neil Gaiman"),
        ("Pratchett, Terry, Gaiman, Neil", "Terry Pratchett; Neil Gaiman"),
        ("Terry Pratchett & Neil Gaiman", "Terry Pratchett; Neil Gaiman"),
        ("Homer, Emily Wilson", "Homer; Emily Wilson"),
        ("Anonymous, Ann Lee (Translator)", "Anonymous; Ann Lee (Translator)"),
        ("Terry Pratchett, Neil Gaiman (Editor)", "Terry Pratchett; Neil Gaiman (Editor)"),
        ("Ann Lee and Bo Park (eds.)", "Ann Lee (Editor); Bo Park (Editor)"),
        ("Blake, Quentin, 1932- illustrator.", "Quentin Blake (Illustrator)"),
        ("Blake, Quentin, ill.", "Quentin Blake (Illustrator)"),
        ("Ann Lee (Author, Illustrator)", "Ann Lee"),
        ("Ann Lee (Goodreads Author)", "Ann Lee"),
        ("by Ann Lee ; illustrated by Bo Park", "Ann Lee; Bo Park (Illustrator)"),
        (
            "Ann Lee, translated by Bo Park and Cy Ng",
            "Ann Lee; Bo Park (Translator); Cy Ng (Translator)",
        ),
        ("Eva Roth (Autor), Jan Berg (Übersetzer)", "Eva Roth; Jan Berg (Translator)"),
        ("Luc Roy (trad.)", "Luc Roy (Translator)"),
        ("田中一郎 (著), 鈴木花 (イラスト)", "田中一郎; 鈴木花 (Illustrator)"),
        ("鈴木花 訳", "鈴木花 (Translator)"),
        ("田中一郎、鈴木花", "田中一郎; 鈴木花"),
        ("田中, 一郎, 1949-", "田中一郎"),
        ("Пушкин А.С.", "А.С. Пушкин"),
        ("Lewis, C. S. 1898-1963", "C. S. Lewis"),
        ("Augustine, of Hippo, Saint, 354-430.", "Augustine of Hippo"),
        ("Seuss, Dr.", "Dr. Seuss"),
        ("McBain, Ed", "Ed McBain"),
        ("Spiegelman, Art.", "Art Spiegelman"),
        ("Ann Lee et al.", "Ann Lee"),
        ("Better Homes and Gardens", "Better Homes and Gardens"),
        ('"Crosby, Stills"', "Crosby, Stills"),
        ("n/a", ""),
    ],
)
def test_people_and_their_roles_are_read_from_a_cell(cell, people):
    assert "; ".join(AuthorColumn().split(cell)) == people


def test_a_comma_is_read_by_what_the_rest_of_the_column_says():
    few = ["Terry Pratchett, Neil Gaiman"]
    many = [f"Ann {name}, Bo {name}" for name in ["Ash", "Birch", "Cedar", "Elm", "Fir"]]
    for others in (few, many):
        assert AuthorColumn(others).split("Vargas Llosa, Mario") == ["Mario Vargas Llosa"]
    assert AuthorColumn(few).split("Doyle, Arthur Conan") == ["Arthur Conan Doyle"]
    assert AuthorColumn(many).split("Slash, Cy Ng") == ["Slash", "Cy Ng"]
    assert AuthorColumn(many).split("Ann Oak, Seth") == ["Ann Oak", "Seth"]
    assert AuthorColumn([*many, "Louisa May Alcott"]).split("Alcott, Louisa May") == [
        "Louisa May Alcott"
    ]
