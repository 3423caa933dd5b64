import pytest
from django.contrib import admin
from django.contrib.auth.models import Group
from django.urls import reverse

from bookstore.readers.models import Sale
from bookstore.staff.permissions import EDITORS, create_editors_group
from bookstore.staff.urls import screens
from tests.factories import PASSWORD, make_book, make_reader, rate

FOR_EDITORS = {"book", "author", "series", "genre", "staffshelf", "similaroverride"}


def list_url(model):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")


@pytest.fixture
def reader(db):
    reader, book = make_reader("ada"), make_book(authors=["A"], genres=["G"], series="S")
    rate(reader, book)
    Sale.objects.create(book=book, reader=reader, fingerprint="1")
    return reader


def test_a_superuser_opens_and_searches_every_list_and_form(owner, reader):
    for model in admin.site._registry:
        url = list_url(model)
        pages = [url, f"{url}?q=%27%25", f"{url}?p=99", f"{url}?o=9"]
        if row := model.objects.first():
            pages += [f"{url}{row.pk}/change/", f"{url}{row.pk}/history/"]
        assert {owner.get(page, follow=True).status_code for page in pages} == {200}, model


def test_a_nul_in_a_suggestion_or_filter_is_a_bad_request(owner, reader):
    complete = "/admin/autocomplete/?term=%00&app_label={}&model_name={}&field_name={}"
    for url in [
        complete.format("catalog", "credit", "author"),
        complete.format("readers", "rating", "book"),
        complete.format("readers", "rating", "reader"),
        complete.format("readers", "reader", "user"),
        "/admin/catalog/book/?genre=%00",
        "/admin/view-as-reader/?reader=%00",
    ]:
        assert owner.get(url).status_code == 400


def test_no_computed_column_has_the_name_of_a_relation():
    """Django would sort by the relation instead, joining every row of it."""
    for model, model_admin in admin.site._registry.items():
        relations = {field.name for field in model._meta.get_fields() if not field.concrete}
        assert not relations & set(model_admin.list_display), model


def test_an_editor_reaches_no_page_of_any_other_model(editor, reader):
    for model in admin.site._registry:
        url = list_url(model)
        if model._meta.model_name in FOR_EDITORS:
            assert editor.get(url).status_code == editor.get(f"{url}add/").status_code == 200
            continue
        pages = [url, f"{url}add/"]
        if row := model.objects.first():
            pages += [f"{url}{row.pk}/{page}/" for page in ("change", "history", "delete")]
        assert {editor.get(page).status_code for page in pages} == {403}, model


def test_an_editor_reaches_no_reader_by_a_side_door(editor, reader):
    complete = "/admin/autocomplete/?app_label=readers&model_name={}&field_name={}"
    for url in [
        complete.format("rating", "reader"),
        complete.format("reader", "user"),
        f"/admin/view-as-reader/?reader={reader.pk}",
    ]:
        assert editor.get(url).status_code == 403
    assert editor.post(f"/admin/auth/user/{reader.user.pk}/reset-link/").status_code == 403
    for lookup in ["ratings__reader", "sales__reader__external_id", "ratings__stars"]:
        assert editor.get("/admin/catalog/book/", {lookup: 1}).status_code == 400


def test_an_editor_sees_the_dashboard_but_cannot_change_the_model(editor):
    assert "Rebuild now" not in editor.get("/admin/dashboard/").text
    assert editor.post("/admin/dashboard/", {"order": "rebuild"}).status_code == 403


@pytest.mark.parametrize("who", ["editor", "owner"])
def test_every_job_on_the_home_page_opens(request, who):
    client = request.getfixturevalue(who)
    tasks = client.get("/admin/").context["tasks"]
    assert {client.get(task.url, follow=True).status_code for task in tasks} == {200}


def test_staff_without_a_role_and_visitors_open_none_of_the_screens(editor, client):
    editor.user.groups.clear()
    for screen in screens(admin.site):
        if "pk" in screen.pattern.converters:
            continue  # These are about one upload: see test_imports.py.
        kind = "books" if "import" in screen.name else "book"
        url = reverse(f"admin:{screen.name}", args=[kind] * len(screen.pattern.converters))
        assert editor.get(url).status_code == editor.post(url).status_code == 403
        assert client.get(url).url.startswith("/admin/login/")


def test_the_admin_takes_no_password_itself(owner, client):
    response = client.post(
        "/admin/login/?next=/admin/", {"username": "olive", "password": PASSWORD}
    )
    assert response.url == "/accounts/login/?next=%2Fadmin%2F"
    assert client.get("/admin/").status_code == 302


def test_a_reader_is_refused_and_not_sent_round_in_circles(client, reader):
    client.force_login(reader.user)
    assert client.get("/admin/", follow=True).status_code == 403


def test_what_a_shop_changed_in_the_group_survives_a_migration(db):
    group = Group.objects.get(name=EDITORS)
    group.permissions.remove(group.permissions.get(codename="delete_book"))
    create_editors_group()
    assert not group.permissions.filter(codename="delete_book").exists()
