import re
from io import StringIO

import pytest
from django.contrib.admin.models import LogEntry
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from bookstore.api.credentials import MOST_TOKENS, create_key, create_token, revoke
from bookstore.api.models import ApiKey, Credential
from tests.api.clients import Api, ok
from tests.factories import PASSWORD, make_book, make_reader

pytestmark = pytest.mark.django_db

SECRET = re.compile(r"grundy_(?:key|token)_\w{43}")


def key_from_command(*arguments):
    output = StringIO()
    call_command("create_api_key", *arguments, stdout=output)
    return output.getvalue().splitlines()[-1]


def can_rate(secret, owner="/readers/7"):
    book = make_book()
    return Api(secret).put(f"{owner}/ratings/{book.public_id}/", {"stars": 4}).status_code == 200


def test_the_command_makes_a_key_that_only_reads_unless_told_more():
    secret = key_from_command("Newsletter")
    assert Api(secret).get("/readers/7/recommendations/").status_code == 200
    assert not can_rate(secret)
    assert can_rate(key_from_command("Till", "--scope", "feedback"))


@pytest.mark.parametrize("name", [" ", "x" * 101])
def test_the_command_refuses_a_bad_name(name):
    with pytest.raises(CommandError, match="from 1 to 100 characters"):
        key_from_command(name)


def test_the_secret_is_not_stored():
    secret = key_from_command("Till")
    assert secret[-39:] not in str(list(Credential.objects.values()))


def test_the_day_of_last_use_is_kept():
    key, secret = create_key(name="Till")
    Api(secret).read("/genres/")
    key.refresh_from_db()
    assert key.last_used_on == timezone.localdate()


@pytest.mark.parametrize("header", ["Bearer", "Bearer wrong", "Token abc", "Bearer é\x00"])
def test_a_bad_header_is_refused_even_where_none_is_needed(header):
    response = Api(Authorization=header).get("/genres/")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://shop.example"},
        {"Sec-Fetch-Site": "same-origin", "Referer": "http://testserver/basket/"},
        {"Origin": "https://shop.example", "Referer": "https://shop.example/api/v1/docs/"},
        {"Origin": "null", "Referer": "http://["},
    ],
)
def test_a_key_does_not_work_in_front_end_code(headers):
    secret = create_key(name="Front end")[1]
    assert ok(Api(secret, **headers).get("/genres/"), 403)["code"] == "key_in_browser"
    token = create_token(reader=make_reader("ann"), name="Web app")[1]
    Api(token, **headers).read("/me/ratings/")
    Api(**headers).read("/genres/")


def test_the_admin_shows_a_new_key_once(admin_client):
    response = admin_client.post("/admin/api/apikey/add/", {"name": "Till", "feedback": "on"})
    secret = SECRET.search(response.text)[0]
    key = ApiKey.objects.get()
    assert can_rate(secret)
    assert not key.catalogue
    assert "no-store" in response["Cache-Control"]
    for page in ("/admin/api/apikey/", f"/admin/api/apikey/{key.pk}/change/"):
        later = admin_client.get(page).text
        assert key.hint in later
        assert secret not in later
    assert secret not in str(list(LogEntry.objects.values()))


def test_the_admin_renames_a_key_but_cannot_widen_it(admin_client):
    key, secret = create_key(name="Till")
    admin_client.post(f"/admin/api/apikey/{key.pk}/change/", {"name": "Desk", "feedback": "on"})
    assert ApiKey.objects.get().name == "Desk"
    assert not can_rate(secret)


def test_the_admin_revokes_keys_and_tokens_at_once(admin_client):
    made = {
        "apikey": create_key(name="Till"),
        "readertoken": create_token(reader=make_reader("ann"), name="Phone"),
    }
    for model, (credential, secret) in made.items():
        listed = admin_client.get(f"/admin/api/{model}/").context["cl"].result_list
        assert [row.pk for row in listed] == [credential.pk]
        assert admin_client.get(f"/admin/api/{model}/{credential.pk}/change/").status_code == 200
        Api(secret).read("/genres/")
        action = {"action": "revoke_selected", "_selected_action": credential.pk}
        admin_client.post(f"/admin/api/{model}/", action)
        assert Api(secret).get("/genres/").status_code == 401


def test_a_reader_makes_and_revokes_a_token_on_the_page(client):
    ann = make_reader("ann")
    client.force_login(ann.user)
    made = client.post("/account/tokens/", {"name": "<b>Phone</b>", "feedback": "on"})
    secret = SECRET.search(made.text)[0]
    assert can_rate(secret, "/me")
    later = client.get("/account/tokens/").text
    assert "&lt;b&gt;Phone" in later
    assert secret not in later
    client.post(f"/account/tokens/{ann.tokens.get().pk}/revoke/")
    assert Api(secret).get("/me/ratings/").status_code == 401


@pytest.mark.parametrize("page", ["/account/tokens/", "/admin/api/apikey/add/"])
def test_reloading_the_page_that_shows_a_secret_makes_no_second_one(admin_client, page):
    def fill_in():
        form_id = re.search(r'csrfmiddlewaretoken" value="(\w+)', admin_client.get(page).text)[1]
        return {"name": "Phone", "csrfmiddlewaretoken": form_id}

    form = fill_in()
    first, reloaded = (SECRET.search(admin_client.post(page, form).text)[0] for _ in range(2))
    assert (reloaded, Credential.objects.count()) == (first, 1)
    revoke(credentials=Credential.objects.all())
    assert first not in admin_client.post(page, form, follow=True).text
    assert Api(first).get("/genres/").status_code == 401

    another = SECRET.search(admin_client.post(page, fill_in()).text)[0]
    Api(another).read("/genres/")
    assert Credential.objects.count() == 2


def test_the_page_keeps_readers_apart(client):
    token, secret = create_token(reader=make_reader("ann"), name="Ann's phone")
    assert client.get("/account/tokens/").status_code == 302
    client.force_login(make_reader("bob").user)
    assert "phone" not in client.get("/account/tokens/").text
    client.post(f"/account/tokens/{token.pk}/revoke/")
    Api(secret).read("/me/ratings/")


def test_a_signed_in_app_makes_and_revokes_a_token():
    session = Api.signed_in(make_reader("ann"))
    made = ok(session.post("/me/tokens/", {"name": "Phone"}), 201)
    assert not can_rate(made["secret"], "/me")
    assert [token["name"] for token in session.read("/me/tokens/")["results"]] == ["Phone"]
    session.delete(f"/me/tokens/{made['id']}/")
    assert Api(made["secret"]).get("/me/ratings/").status_code == 401


def test_a_new_password_revokes_the_readers_tokens(client):
    ann = make_reader("ann")
    anns, bobs = Api.with_token(ann), Api.with_token(make_reader("bob"))
    client.force_login(ann.user)
    new = dict.fromkeys(["password1", "password2"], "another password for tests")
    client.post(reverse("account_change_password"), {"oldpassword": PASSWORD, **new})
    assert [api.get("/me/").status_code for api in (anns, bobs)] == [401, 200]


def test_a_reader_has_only_so_many_tokens():
    ann = make_reader("ann")
    for _ in range(MOST_TOKENS):
        create_token(reader=ann, name="Phone")
    refusal = ok(Api.signed_in(ann).post("/me/tokens/", {"name": "One more"}), 409)
    assert "Revoke one first" in refusal["detail"]


def test_a_session_cannot_write_without_its_csrf_token():
    session = Api()
    session.client.force_login(make_reader("ann").user)
    assert session.put(f"/me/ratings/{make_book().public_id}/", {"stars": 1}).status_code == 403
