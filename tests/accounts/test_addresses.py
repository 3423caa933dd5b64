from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.auth.hashers import MD5PasswordHasher
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client

from bookstore.readers.addresses import MOST_ACCOUNTS_TRIED, verified_address
from bookstore.readers.reset_links import reset_link
from tests.accounts.steps import (
    NEW_PASSWORD,
    ask_for_reset,
    join,
    link_in,
    signed_in_as,
    signs_in,
)
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db


def change_address(client, email, password=PASSWORD):
    return client.post("/accounts/email/", {"email": email, "password": password}, follow=True)


@pytest.fixture(params=["with mail", "without mail"])
def either_way(request):
    if request.param == "with mail":
        request.getfixturevalue("sent")


def test_joining_again_opens_the_account_that_is_there(client, ada, either_way):
    signs_in(client, "ada", PASSWORD)
    assert "already have an account" in join(client, "ada2", "ADA@example.org", PASSWORD).text
    assert (signed_in_as(client), User.objects.count()) == ("ada", 1)


def test_joining_again_is_no_way_to_keep_guessing_a_password(client, ada, either_way):
    for number in range(5):
        join(client, f"eve{number}", ada.email, f"wrong guess number {number}")
    join(client, "eve", ada.email, PASSWORD)
    assert signed_in_as(client) != "ada"


def test_strangers_who_join_at_an_address_never_hide_its_owner(client, either_way):
    User.objects.create_user("ada", "Ada@example.org", PASSWORD)  # As 0.1.0's command left it.
    for number in range(MOST_ACCOUNTS_TRIED + 1):
        join(client, f"eve{number}", "ada@example.org", f"the phrase of stranger {number}")
    assert signs_in(client, "ada@example.org", PASSWORD) == "ada"


def test_nor_do_older_accounts_that_move_to_it(client):
    names = [f"eve{number}" for number in range(MOST_ACCOUNTS_TRIED)]
    older = [User.objects.create_user(name, "", NEW_PASSWORD) for name in names]
    join(client, "ada", "ada@example.org", PASSWORD)
    for user in older:
        client.force_login(user)
        assert "is now ada@" in change_address(client, "ada@example.org", NEW_PASSWORD).text
    assert signs_in(client, "ada@example.org", PASSWORD) == "ada"


def test_nor_does_an_administrator_who_is_made_there_later(client, monkeypatch):
    join(client, "ada", "ada@example.org", PASSWORD)
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", "--noinput", "--username=owner", "--email=Ada@example.org")
    assert signs_in(client, "ada@example.org", PASSWORD) == "ada"
    assert signs_in(client, "owner", PASSWORD) == "owner"


def test_accounts_that_already_share_an_address_all_sign_in(client, ada, either_way):
    User.objects.create_user("ada-again", ada.email, PASSWORD)
    User.objects.create_user("bea", ada.email, NEW_PASSWORD)
    assert signs_in(client, ada.email, PASSWORD) == "ada"
    assert signs_in(client, ada.email, NEW_PASSWORD) == "bea"
    assert signs_in(client, "ada-again", PASSWORD) == "ada-again"
    assert not signs_in(client, "ada", NEW_PASSWORD)


def test_a_username_that_is_anothers_address_locks_neither_out(client, ada):
    join(client, ada.email, "eve@example.org", NEW_PASSWORD)
    assert signs_in(client, ada.email, PASSWORD) == "ada"
    assert signs_in(client, ada.email, NEW_PASSWORD) == ada.email


def test_staff_can_close_an_account_whose_address_is_shared(client, ada, admin_client):
    eve = User.objects.create_user("eve", ada.email, NEW_PASSWORD)
    admin_client.post(f"/admin/auth/user/{eve.pk}/change/", {"username": "eve", "email": eve.email})
    assert not signs_in(client, "eve", NEW_PASSWORD)


def test_a_reset_link_goes_only_to_its_own_accounts_address(client, sent):
    if connection.vendor == "postgresql":  # The tests' own server knows the case of ASCII only.
        with connection.cursor() as cursor:
            cursor.execute('ALTER TABLE auth_user ALTER email TYPE text COLLATE "und-x-icu"')
    addresses = {"eve": "ada@maıl.example", "ada": "ada@mail.example"}
    for name, email in addresses.items():
        User.objects.create_user(name, email, PASSWORD)
    for name, email in reversed(addresses.items()):
        ask_for_reset(client, email)
        [message] = sent()
        assert message.to == [email]
        assert (message.body.count("/key/"), f"account, {name}." in message.body) == (1, True)


def test_a_new_reader_gets_in_by_the_link_that_is_mailed(client, sent):
    assert "Look in your inbox" in join(client, "ada", "Ada@example.org", PASSWORD).text
    [message] = sent()
    assert (message.to, message.subject) == (["ada@example.org"], "Grundy: Confirm your address")
    assert not signs_in(Client(), "ada", PASSWORD)
    client.get(link_in(message))  # As a mail scanner does.
    assert verified_address(User.objects.get()) is None
    assert client.post(link_in(message)).url == "/welcome/"
    assert signed_in_as(client) == "ada"
    assert verified_address(User.objects.get()) == "ada@example.org"
    assert "no longer works" in client.get(link_in(message)).text


def test_the_link_signs_no_other_browser_in(client, sent):
    join(Client(), "ada", "ada@example.org", PASSWORD)
    client.post(link_in(*sent()))
    assert not signed_in_as(client)
    assert signs_in(client, "ada@example.org", PASSWORD) == "ada"


def test_joining_at_a_known_address_looks_the_same_and_tells_only_its_owner(client, ada, sent):
    known = join(client, "eve", ada.email, NEW_PASSWORD)
    unknown = join(client, "bea", "bea@example.org", NEW_PASSWORD)
    assert (known.text, known.redirect_chain) == (unknown.text, unknown.redirect_chain)
    assert (sent()[0].subject, User.objects.count()) == ("Grundy: You already have an account", 2)


def test_a_known_address_takes_as_many_hashes_as_any_other(client, ada, sent, monkeypatch):
    hashes, encode = [], MD5PasswordHasher.encode
    monkeypatch.setattr(MD5PasswordHasher, "encode", lambda *a: hashes.append(1) or encode(*a))
    for email in (ada.email, "nobody@example.org"):
        hashes.clear()
        signs_in(client, email, "a wrong guess")
        join(client, "eve", email, NEW_PASSWORD)
        assert len(hashes) == 2


def test_an_account_from_before_mail_signs_in_and_may_confirm_its_address(client, settings, sent):
    settings.ACCOUNT_EMAIL_VERIFICATION = "none"
    join(client, "ada", "ada@example.org", PASSWORD)
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    assert signs_in(client, "ada", PASSWORD) == "ada"
    assert "Not confirmed yet" in client.get("/account/").text
    client.post("/accounts/email/send-link/")
    assert "Not confirmed yet" not in client.post(link_in(*sent()), follow=True).text
    assert verified_address(User.objects.get()) == "ada@example.org"


def test_an_account_that_staff_made_in_the_first_release_needs_no_link(client, ada, sent):
    EmailAddress.objects.create(user=ada, email=ada.email, primary=True)
    migration = import_module("bookstore.staff.migrations.0002_accounts_made_by_staff")
    migration.let_them_in_unconfirmed(apps, None)
    assert signs_in(client, "ada", PASSWORD) == "ada"


def test_staff_can_correct_a_mistyped_address(client, admin_client, sent):
    join(client, "ada", "ada@exmaple.org", PASSWORD)
    ada = User.objects.get(username="ada")
    form = {"username": "ada", "email": "ada@example.org", "is_active": "on"}
    admin_client.post(f"/admin/auth/user/{ada.pk}/change/", form)
    assert "no longer works" in client.get(link_in(*sent())).text
    assert signs_in(client, "ada@example.org", PASSWORD) == "ada"
    assert verified_address(ada) is None


def test_without_mail_an_address_changes_at_once_given_the_password(client, ada):
    client.force_login(ada)
    link = reset_link(User.objects.get())
    change_address(client, "new@example.org", "wrong")
    assert User.objects.get().email == "ada@example.org"
    change_address(client, "New@example.org")
    assert "no longer works" in client.get(link, follow=True).text
    assert not signs_in(client, "ada@example.org", PASSWORD)
    assert signs_in(client, "new@example.org", PASSWORD)


def test_with_mail_it_changes_once_it_is_confirmed(client, ada, sent):
    client.force_login(ada)
    for email in ("mistyped@example.org", "New@example.org"):
        change_address(client, email)
    mistyped, new = sent()
    assert "no longer works" in client.get(link_in(mistyped)).text
    assert not signs_in(Client(), "new@example.org", PASSWORD)
    client.post(link_in(new))
    [notice] = sent()
    assert (notice.to, "to new@example.org" in notice.body) == (["ada@example.org"], True)
    assert verified_address(ada) == "new@example.org"
    assert not signs_in(client, "ada@example.org", PASSWORD)
    assert signs_in(client, "new@example.org", PASSWORD)


def test_asking_for_an_address_neither_takes_it_nor_keeps_its_owner_out(client, ada, sent):
    client.force_login(ada)
    change_address(client, "bea@example.org")
    adas_link, bea = link_in(*sent()), Client()
    ask_for_reset(bea, "bea@example.org")
    assert "/key/" not in sent()[0].body
    join(bea, "bea", "bea@example.org", NEW_PASSWORD)
    assert not signed_in_as(bea)
    bea.post(link_in(*sent()))
    assert signed_in_as(bea) == "bea"
    assert "belongs to only one" in client.get(adas_link).text
    client.post(adas_link)
    assert User.objects.get(pk=ada.pk).email == "ada@example.org"


def test_a_reader_cannot_flood_others_with_links(client, ada, sent):
    client.force_login(ada)
    for number in range(6):
        change_address(client, f"stranger{number}@example.org")
    assert len(sent()) == 5
