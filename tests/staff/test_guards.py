"""Forms that were open while something changed, and forms that are sent twice."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from bookstore.api.credentials import create_key
from bookstore.api.models import ApiKey
from bookstore.catalog.models import Author, Book, Edition
from bookstore.core.models import Shop
from bookstore.staff.guards import StaleFormGuard
from bookstore.staff.models import Upload
from recommendations.models import StaffShelf
from tests.factories import make_book, make_reader, rate
from tests.staff.conftest import signed_in
from tests.staff.forms import filled, saved, submit


def form_of(row):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def opened(client, url):
    """Opens the form now, and gives a function that saves it later."""
    values = filled(client.get(url)) | {"csrfmiddlewaretoken": "one showing"}
    return lambda changes=(), **more: client.post(url, values | dict(changes) | more)


def test_every_admin_is_guarded():
    assert all(isinstance(each, StaleFormGuard) for each in admin.site._registry.values())


def test_no_stale_form_takes_back_what_it_did_not_touch(owner):
    book = make_book(authors=["Ann"], genres=["Poetry"], series="Odes")
    reader, shelf = make_reader("ada"), StaffShelf.objects.create(title="May", slug="may")
    User.objects.filter(username="ada").update(is_staff=True, is_superuser=True)
    Shop().save()
    for row, changes in [
        (book, {"hidden": True, "year": 1815, "series": None, "keywords": ["sea", "war"]}),
        (book, {"description": "<p>One.</p>\n<p>Two.</p>", "audience": "9-12", "volume": 1.5}),
        (book.authors.get(), {"name": "Anne"}),
        (reader, {"region": "Fife"}),
        (reader.user, {"is_superuser": False, "is_active": False}),
        (rate(reader, book, 2), {"stars": 4.5}),
        (shelf, {"ends_on": date(2030, 2, 1)}),
        (Shop.load(), {"currency": "EUR", "recommend_only_in_stock": True}),
        (create_key(name="Till")[0], {"name": "Old till"}),
    ]:
        save, stored = opened(owner, form_of(row)), type(row).objects.filter(pk=row.pk)
        stored.update(**changes)
        before = stored.values(*changes).get()
        assert save().status_code == 302, row
        assert stored.values(*changes).get() == before
    assert Book.objects.get().audience_source != "staff"


def test_a_role_taken_away_is_not_given_back(owner, editor):
    save = opened(owner, form_of(editor.user))
    editor.user.groups.clear()
    save(username="edie")
    assert list(User.objects.filter(username="edie").values_list("groups")) == [(None,)]
    assert Group.objects.exists()


def test_two_edits_of_one_field_are_shown_to_the_second_editor(editor):
    book = make_book("Emma", editions=[{"sku": "E", "price": 9}])
    save = opened(editor, form_of(book))
    saved(editor, form_of(book), {"editions-0-price": 7}, title="Emma I", hidden="on")

    page = save({"editions-0-price": 8}, title="Emma II", year=1815)

    assert list(page.context["adminform"].form.non_field_errors())[1:] == [
        "Title is now “Emma I”.",
        "Price of “E” is now “7.00”.",
    ]
    assert Book.objects.values_list("title", "year").get() == ("Emma I", None)
    editor.post(form_of(book), filled(page))
    found = Book.objects.values_list("title", "year", "hidden", "editions__price")
    assert found.get() == ("Emma II", 1815, True, 8)


def test_rows_added_by_both_editors_are_kept_unless_they_are_the_same(editor):
    book = make_book(authors=["Ann"], editions=[{"sku": "A"}])
    bo, cy = (Author.objects.create(name=name).pk for name in ("Bo", "Cy"))
    save = opened(editor, form_of(book))
    saved(editor, form_of(book), {"credits-1-author": bo, "credits-1-ORDER": 0})
    book.editions.create(sku="B")

    assert "duplicate" in save({"credits-1-author": bo}).text
    save({"credits-1-author": cy, "editions-TOTAL_FORMS": 2, "editions-1-sku": "C"})

    assert Book.objects.get().byline == "Bo, Ann, Cy"
    assert [edition.sku for edition in book.editions.all()] == ["A", "B", "C"]


def test_a_form_sent_twice_is_saved_once_and_a_changed_one_again(owner):
    add = opened(owner, "/admin/catalog/book/add/")
    assert add(title="Emma").url == add(title="Emma").url
    add(title="Mort")  # After Back.
    assert [book.title for book in Book.objects.order_by("pk")] == ["Emma", "Mort"]

    book = Book.objects.first()
    save = opened(owner, form_of(book))
    for _ in range(2):
        save({"editions-TOTAL_FORMS": 1, "editions-0-format": "Paperback"})
    assert Edition.objects.count() == 1
    assert "Added edition" in owner.get(form_of(book).replace("change", "history")).text


def test_a_split_sent_twice_leads_to_its_one_new_book(editor):
    book = make_book("Maths", editions=[{"sku": "COURSE"}, {"sku": "WORK"}])
    sent = {"editions": book.editions.last().pk, "title": "Sums", "csrfmiddlewaretoken": "one"}
    answers = [editor.post(f"/admin/split/{book.pk}/", sent).get("Location") for _ in range(2)]
    assert answers == [form_of(Book.objects.get(title="Sums"))] * 2


@pytest.mark.parametrize("most_in_memory", [0, 1000])
def test_a_file_sent_twice_is_kept_once_and_a_corrected_one_again(editor, settings, most_in_memory):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = most_in_memory

    def upload(title):
        sent = {"file": SimpleUploadedFile("new.csv", b"title\n" + title)}
        return editor.post("/admin/import/books/", sent | {"csrfmiddlewaretoken": "one"}).url

    assert upload(b"Emma") == upload(b"Emma") != (corrected := upload(b"Mort"))
    assert Upload.objects.count() == 2
    assert "Mort" in editor.get(corrected).text


def test_a_secret_is_shown_to_both_clicks(owner):
    add = opened(owner, "/admin/api/apikey/add/")
    assert add(name="Till").context["secret"] == add(name="Till").context["secret"]
    assert ApiKey.objects.count() == 1
    add = opened(owner, "/admin/auth/user/add/")
    assert all(add(username="new", _save="").context["link"] for _ in range(2))


@pytest.mark.django_db(transaction=True)
def test_clicks_that_arrive_together_add_one_book(editor):
    url = "/admin/catalog/book/add/"
    values = filled(editor.get(url)) | {"title": "Emma", "csrfmiddlewaretoken": "one showing"}

    def click(client):
        try:
            return client.post(url, values).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(click, [signed_in(editor.user) for _ in range(3)])) == [302] * 3
    assert Book.objects.count() == 1


@pytest.mark.parametrize("code", [{"isbn": "9780552131063"}, {"sku": "M-1"}])
def test_a_code_that_is_taken_names_its_book(editor, code):
    mort = make_book("<Mort>", editions=[code], hidden=True)
    sent = {f"editions-0-{name}": value for name, value in code.items()}
    page = submit(editor, "/admin/catalog/book/add/", sent, title="New")
    link = f'belongs to <a href="{form_of(mort)}">“&lt;Mort&gt;”</a>, which is hidden.'
    assert link in page.text
    saved(editor, form_of(mort))


@pytest.mark.parametrize("stray", ["{foo}", "{ISBN}", "{}", "{", "}"])
def test_a_buy_link_takes_only_what_can_be_filled_in(owner, stray):
    page = submit(owner, form_of(Shop()), buy_url="https://shop.example/{isbn}/" + stray)
    assert re.search(f"“{re.escape(stray)}” cannot be filled in", page.text)
    saved(owner, form_of(Shop()), buy_url="https://shop.example/{isbn}?t={title}")
