"""What holds for any ISBN and any title."""

from contextlib import suppress

from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from bookstore.catalog.isbn import BadIsbn, isbn13_or_none, split_isbns, to_isbn13
from bookstore.catalog.matching import Grade, compare
from bookstore.catalog.titles import Title, split_title, title_key
from bookstore.catalog.works import Work

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)

# A run of zeros is refused, as the mark of a spreadsheet's rounding.
BODIES = st.integers(10**6, 10**9 - 1).filter(lambda n: n % 10**4).map("{:09}".format)
WORDS = st.sampled_from(["Salt", "Winter's", "Émile", "1984", "Мы", "雪国", "C++", "of", "Why?"])
NAMES = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)
VOLUMES = st.integers(1, 150)


def scraps(*pieces):
    """Any text, and text made of the pieces that a parser looks for."""
    return st.text() | st.lists(st.sampled_from(pieces), max_size=14).map("".join)


def isbn10(body):
    check = sum(place * int(digit) for place, digit in enumerate(body, start=1)) % 11
    return body + "0123456789X"[check]


def isbn13(body):
    digits = f"978{body}"
    return digits + str(-sum(int(digit) * (1, 3)[n % 2] for n, digit in enumerate(digits)) % 10)


@seeded
@given(
    BODIES,
    st.sampled_from([isbn10, isbn13]),
    st.sampled_from(["", "-", " ", "–"]),
    st.integers(1, 8),
    st.sampled_from(["{}", '="{}"', "ISBN {}", "isbn: {}", "{} (pbk.)", "[{}]", " {}\t"]),
)
def test_every_spelling_of_an_isbn_gives_the_same_digits(body, form, dash, cut, wrapping):
    plain = form(body)
    written = wrapping.format(dash.join([plain[:cut], plain[cut:-1], plain[-1]]))
    assert to_isbn13(written) == isbn13(body)


@seeded
@given(BODIES, st.sampled_from([isbn10, isbn13]), st.integers(0, 12), st.integers(1, 9))
def test_one_wrong_digit_is_never_taken_for_another_book(body, form, place, slip):
    right = form(body)
    place %= len(right) - 1
    wrong = f"{right[:place]}{(int(right[place]) + slip) % 10}{right[place + 1 :]}"
    assert isbn13_or_none(wrong) is None


@seeded
@given(st.lists(BODIES, min_size=1, max_size=4), st.sampled_from([";", ", ", " | ", " ", "\n"]))
def test_a_cell_gives_back_each_of_its_isbns(bodies, separator):
    cell = separator.join(map(isbn10, bodies))
    assert list(map(to_isbn13, split_isbns(cell))) == list(map(isbn13, bodies))


@seeded
@given(scraps("978", "0439023483", "0", "7", "X", "-", " ", ",", ".", "E+12", "(", ")", "²", "٣"))
def test_any_text_is_an_isbn_or_is_refused(text):
    for part in [text, *split_isbns(text)]:
        with suppress(BadIsbn):
            digits = to_isbn13(part)
            assert (len(digits), digits.isdecimal()) == (13, True)
            assert isbn13_or_none(digits) == digits


@seeded
@given(NAMES, NAMES, VOLUMES, st.sampled_from(["({}, #{})", "({} #{})", "[{}, Book {}]"]))
def test_a_series_in_brackets_is_read_back_and_leaves_the_key_alone(title, series, volume, form):
    written = f"{title} {form.format(series, volume)}"
    assert split_title(written) == Title(title, series, volume)
    assert title_key(written) == title_key(title) == title_key(f"The  {title.upper()}")


@seeded
@given(
    NAMES, VOLUMES, VOLUMES, st.sampled_from(["{0}, Vol. {1}", "{0} ({0}, #{1})", "{0} (Book {1})"])
)
def test_two_volumes_are_never_one_book(name, first, second, form):
    assume(first != second)
    one, other = form.format(name, first), form.format(name, second)
    assert (
        compare(*(Work.of(title, ["Ann Lee"]) for title in (one, other))).grade == Grade.DIFFERENT
    )


@seeded
@given(
    scraps(
        "Mort",
        " ",
        "(",
        ")",
        "[",
        "]",
        "#",
        ", ",
        "Vol. ",
        "Book ",
        "2",
        "-",
        "İ",
        "ſix",
        "ıv",
        ": ",
        "第",
        "十",
        "巻",
        "（",
        "）",
        "海",
    )
)
@example("Mort (Discworld, Book İV)")
def test_any_title_keeps_some_text_and_fits_its_columns(text):
    assume(text.strip())
    parts = split_title(text)
    assert parts.title
    assert parts.last_volume is None or parts.last_volume > parts.volume >= 0
    assert 0 < len(title_key(text)) <= 255
