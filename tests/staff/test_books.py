import re

import pytest
from django.contrib import admin

from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.models import Author, Book, Genre, Series
from bookstore.catalog.search import search_books
from bookstore.readers.models import Rating
from bookstore.staff.admin import lists
from bookstore.staff.admin.books import BookAdmin
from tests.factories import make_book, make_reader, rate
from tests.staff.forms import act, filled, saved, submit

BOOKS = "/admin/catalog/book/"


def form_of(row):
    return f"/admin/catalog/{row._meta.model_name}/{row.pk}/change/"


def listed(client, **query):
    return [book.title for book in client.get(BOOKS, query).context["cl"].result_list]


def test_a_rows_checkbox_is_the_one_that_django_draws(editor):
    book = make_book('<b>"Tom" & Jerry</b>')
    djangos = admin.ModelAdmin(Book, admin.site).action_checkbox(book)
    assert djangos.strip() in editor.get(BOOKS).text


def test_one_form_adds_a_book_with_all_its_parts(editor):
    saved(
        editor,
        f"{BOOKS}add/",
        {
            "credits-0-author": Author.objects.create(name="Terry Pratchett").pk,
            "genre_links-0-genre": Genre.objects.create(name="Fantasy").pk,
            "editions-0-isbn": "0-552-13106-7",
            "editions-0-quantity": 0,
        },
        title="Mort",
        series=Series.objects.create(name="Discworld").pk,
        description="Death <b>hires</b><script>steal()</script>.",
        keywords="death; apprentices",
    )

    book = Book.objects.get()
    assert (book.byline, book.main_genre.name, book.in_stock) == (
        "Terry Pratchett",
        "Fantasy",
        False,
    )
    assert (book.description, book.keywords) == ("Death <b>hires</b>.", ["death", "apprentices"])
    assert book.editions.get().isbn == "9780552131063"
    assert search_books("discworld").ids == [book.pk]


def test_saving_untouched_changes_nothing(editor):
    book = make_book(
        authors=["B", "A"], keywords=["war, civil"], description="Tom &amp; Jo", editions=[{}]
    )
    fields = ["public_id", "byline", "keywords", "description", "editions"]
    before = Book.objects.values(*fields).get()
    saved(editor, form_of(book))
    assert Book.objects.values(*fields).get() == before


def test_a_new_author_goes_last_unless_ordered_otherwise(editor):
    book = make_book(authors=["Ann", "Bo"])
    saved(editor, form_of(book), {"credits-2-author": Author.objects.create(name="Cy").pk})
    assert Book.objects.get().byline == "Ann, Bo, Cy"
    saved(editor, form_of(book), {"credits-2-ORDER": 0, "credits-1-DELETE": "on"})
    assert Book.objects.get().byline == "Cy, Ann"


def test_a_classic_with_a_hundred_editions_can_be_saved(editor):
    book = make_book(editions=[{"sku": str(number), "quantity": 1} for number in range(100)])
    saved(editor, form_of(book), title="Renamed")


def test_two_authors_can_swap_rows_but_not_stand_twice(editor):
    book = make_book(authors=["Ann", "Bo"])
    ann, bo = book.credits.values_list("author", flat=True)
    assert "duplicate" in submit(editor, form_of(book), {"credits-0-author": bo}).text
    saved(editor, form_of(book), {"credits-0-author": bo, "credits-1-author": ann})
    assert Book.objects.get().byline == "Bo, Ann"


def test_a_rating_and_a_sale_made_while_the_form_is_open_still_count(editor):
    book = make_book(editions=[{"quantity": 3, "price": 9}])
    values = filled(editor.get(form_of(book)))
    rate(make_reader(), book, 4)
    book.editions.update(quantity=2)
    editor.post(form_of(book), values | {"title": "Renamed", "editions-0-price": 8})
    assert book.editions.values_list("quantity", "price").get() == (2, 8)
    assert Book.objects.values_list("title", "rating_count").get() == ("Renamed", 1)


@pytest.mark.parametrize(
    ("isbn", "cause"),
    [
        ("9780552131064", "check digit"),
        ("9.78055E+12", "rounded"),
        ("0552131067", "belongs to"),
    ],
)
def test_a_bad_or_taken_isbn_is_refused_with_its_cause(editor, isbn, cause):
    make_book(editions=[{"isbn": "9780552131063"}])
    assert cause in submit(editor, f"{BOOKS}add/", {"editions-0-isbn": isbn}, title="New").text
    assert Book.objects.count() == 1


def test_an_id_that_another_book_once_had_is_refused(editor):
    first, second = make_book("First", public_id="1"), make_book("Second")
    saved(editor, form_of(first), public_id="2")
    assert "belongs to “First”" in submit(editor, form_of(second), public_id="1").text
    saved(editor, form_of(first), public_id="1")


def test_search_finds_hidden_books_by_typo_sku_or_id_best_first(editor):
    make_book("Dune", hidden=True, public_id="X9", editions=[{"sku": "SF-1"}])
    make_book("The Road to Dune and Other Stories")
    make_book("Emma")
    assert listed(editor, q="dune") == ["Dune", "The Road to Dune and Other Stories"]
    assert listed(editor, q="SF-1")[0] == listed(editor, q="X9")[0] == "Dune"
    assert listed(editor, q="storeis") == ["The Road to Dune and Other Stories"]


def test_autocomplete_tells_books_of_one_title_apart(editor):
    make_book("Emma", authors=["Jane Austen"], year=1815)
    make_book("Emma", hidden=True)
    field = {"app_label": "recommendations", "model_name": "staffpick", "field_name": "book"}
    found = editor.get("/admin/autocomplete/", field | {"term": "emma"}).json()["results"]
    assert {book["text"] for book in found} == {"Emma · Jane Austen · 1815", "Emma · hidden"}


def test_filters(editor):
    book = make_book("Dune", genres=["Fiction", "Space"], authors=["Frank Herbert"])
    make_book("Emma")
    assert (
        listed(editor, genre="space") == listed(editor, authors=book.authors.get().pk) == ["Dune"]
    )
    assert listed(editor, missing="genre") == ["Emma"]
    assert listed(editor, genre="unheard-of") == []


def test_hiding_takes_effect_at_once_and_showing_undoes_it(editor):
    book = make_book("Dune")
    assert search_books("dune").ids
    act(editor, BOOKS, "hide", [book])
    assert not search_books("dune").ids
    assert not cards_by_id([book.pk])
    act(editor, BOOKS, "show", [book])
    assert search_books("dune").ids == [book.pk]


@pytest.mark.parametrize(("keep", "expected"), [("on", ["Space", "Fiction"]), ("", ["Space"])])
def test_setting_the_genre_of_all_that_a_filter_finds(editor, keep, expected):
    books = [make_book(genres=["Fiction", "Space"]), make_book(genres=["Fiction"])]
    untouched = make_book(genres=["Poetry"])
    url, space = f"{BOOKS}?genre=fiction", Genre.objects.get(name="Space")
    assert "2 books" in act(editor, url, "set_genre", books[:1], select_across=1, index=0).text

    act(
        editor,
        url,
        "set_genre",
        books[:1],
        select_across=1,
        apply="",
        genre=space.pk,
        keep_others=keep,
    )

    assert [[str(link) for link in book.genre_links.all()] for book in books] == [expected] * 2
    assert list(Book.objects.exclude(main_genre=space)) == [untouched]


def test_a_rated_book_is_not_deleted_and_the_page_counts_without_naming_readers(editor):
    book = make_book()
    rate(make_reader(external_id="customer-77"), book)
    for page in [
        editor.post(f"{BOOKS}{book.pk}/delete/", {"post": "yes"}),
        act(editor, BOOKS, "delete_selected", [book], post="yes"),
    ]:
        assert "Ratings that would be lost: 1" in page.text
        assert "customer-77" not in page.text
    assert Rating.objects.count() == 1


def test_an_unrated_book_is_deleted_and_leaves_search(editor):
    book = make_book("Dune", authors=["Frank Herbert"], editions=[{}, {}])
    assert search_books("dune").ids
    assert "Editions: 2" in editor.get(f"{BOOKS}{book.pk}/delete/").text
    editor.post(f"{BOOKS}{book.pk}/delete/", {"post": "yes"})
    assert not search_books("dune").ids


def test_renaming_an_author_or_series_reaches_their_books(editor):
    book = make_book(authors=["Ursula Legin"], series="Erthsee")
    saved(editor, form_of(book.authors.get()), name="Ursula K. Le Guin")
    saved(editor, form_of(book.series), name="Archipelago")
    assert Book.objects.get().byline == "Ursula K. Le Guin"
    assert search_books("archipelago").ids == [book.pk]


def test_deleting_a_genre_promotes_the_next(editor):
    book = make_book(genres=["Misc", "Poetry"])
    act(editor, "/admin/catalog/genre/", "delete_selected", [book.main_genre], post="yes")
    assert Book.objects.get().main_genre.name == "Poetry"


def test_a_second_genre_of_one_name_is_refused(editor):
    Genre.objects.create(name="Science Fiction")
    page = submit(editor, "/admin/catalog/genre/add/", name="science-fiction")
    assert "already leads to the genre “Science Fiction”" in page.text


def test_pages_of_a_sorted_list_neither_skip_nor_repeat(editor, monkeypatch):
    monkeypatch.setattr(BookAdmin, "list_per_page", 2)
    for title in "CAEBD":
        make_book(title)
    assert ["".join(listed(editor, o=1, p=page)) for page in (1, 2, 3)] == ["AB", "CD", "E"]


def test_sorting_by_ratings_lists_each_book_once_with_the_most_rated_first(editor):
    for title, count in [("Once", 1), ("Thrice", 3), ("Never", 0)]:
        book = make_book(title)
        for _ in range(count):
            rate(make_reader(), book)
    assert listed(editor, o=6) == ["Thrice", "Once", "Never"]


@pytest.mark.parametrize("kind", ["author", "series", "genre"])
def test_a_name_counts_its_books_and_links_to_them(editor, kind):
    make_book("Mort", authors=["A"], series="S", genres=["G"])
    make_book("Emma")
    [link] = re.findall(r'href="([^"]+)">1</a>', editor.get(f"/admin/catalog/{kind}/").text)
    assert [book.title for book in editor.get(link).context["cl"].result_list] == ["Mort"]


def test_a_long_list_is_not_counted_to_its_end(editor, monkeypatch):
    monkeypatch.setattr(lists, "COUNT_UP_TO", 2)
    for _ in range(4):
        make_book()
    assert "The first 2 books" in editor.get(BOOKS).text
