import pytest

from bookstore.core.text import fold, name_key, slug_for


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Charlotte Brontë’s  “Villette”", "charlotte brontes villette"),
        ("Jo Nesbø & Stanisław Lem", "jo nesbo stanislaw lem"),
        ("Мёртвые ДУШИ", "мертвые души"),
        ("ノルウェイの森、ガ", "ノルウェイの森 ガ"),
        ("كِتَاب", "كتاب"),
        ("गोदान", "गोदान"),
        ("채식주의자", "채식주의자"),
    ],
)
def test_folding_ignores_case_accents_and_punctuation(text, folded):
    assert fold(text) == folded


def test_initials_may_be_spaced_either_way():
    assert name_key("J.K. Rowling") == name_key("JK ROWLING") == name_key("J. K. Rowling")


def test_a_title_of_punctuation_still_has_a_slug():
    assert slug_for("?!") == "untitled"
