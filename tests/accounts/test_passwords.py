import pytest
from django.contrib.auth.models import User
from django.test import Client

from bookstore.readers.reset_links import reset_link
from tests.accounts.steps import (
    NEW_PASSWORD,
    NEW_PASSWORDS,
    ask_for_reset,
    join,
    link_in,
    signs_in,
)
from tests.factories import PASSWORD


def test_a_link_from_staff_sets_the_password_once(client, ada):
    link = reset_link(ada)
    client.post(client.get(link).url, NEW_PASSWORDS)
    assert "no longer works" in client.get(link, follow=True).text
    assert signs_in(client, "ada", NEW_PASSWORD)
    assert not signs_in(client, "ada", PASSWORD)


def test_without_mail_the_page_says_to_ask_staff(client, ada, mailoutbox):
    assert "Ask a member of staff" in client.get("/accounts/password/reset/").text
    assert "Ask a member of staff" in ask_for_reset(client, ada.email).text
    assert mailoutbox == []


def test_a_mailed_link_leads_to_the_public_address_and_works(client, ada, sent, settings):
    settings.PUBLIC_URL = "https://books.example"
    ask_for_reset(client, "ADA@example.org")
    [message] = sent()
    assert message.subject == "Grundy: Reset your password"
    assert link_in(message).startswith("https://books.example/")
    client.post(client.get(link_in(message)).url, NEW_PASSWORDS)
    assert signs_in(client, "ada@example.org", NEW_PASSWORD)


def test_reset_answers_alike_for_a_stranger(client, ada, sent):
    known, unknown = (ask_for_reset(client, email) for email in (ada.email, "eve@example.org"))
    assert (known.text, known.redirect_chain) == (unknown.text, unknown.redirect_chain)
    assert [(message.to, "/key/" in message.body) for message in sent()] == [
        ([ada.email], True),
        (["eve@example.org"], False),
    ]


def test_a_broken_mail_server_is_logged_and_not_shown(client, ada, sent, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    settings.EMAIL_FILE_PATH = __file__  # Not a folder.
    assert "a link is on its way" in ask_for_reset(client, ada.email).text
    sent()
    assert "Mail could not be sent" in caplog.text
    assert ada.email not in caplog.text


def test_nobody_is_flooded_with_reset_mail(client, ada, sent):
    assert [ask_for_reset(client, ada.email).status_code for _ in range(6)] == [200] * 5 + [429]
    assert len(sent()) == 5


def test_setting_the_same_password_again_signs_other_devices_out(client, ada):
    phone = Client()
    assert signs_in(phone, ada.email, PASSWORD)
    assert signs_in(client, "ada", PASSWORD)
    same = dict.fromkeys(["oldpassword", "password1", "password2"], PASSWORD)
    client.post("/accounts/password/change/", same)
    assert [device.get("/account/").status_code for device in (client, phone)] == [200, 302]


@pytest.mark.parametrize("login", ["Ada", "ada@example.org"])
def test_a_reset_ends_the_wait_after_too_many_wrong_guesses(client, ada, login):
    for _ in range(5):
        signs_in(client, login, "a wrong guess")
    assert not signs_in(client, login, PASSWORD)
    client.post(client.get(reset_link(ada)).url, NEW_PASSWORDS)
    assert signs_in(client, login, NEW_PASSWORD)


def test_nobody_wins_more_guesses_at_an_address_by_taking_it_as_a_username(client, ada):
    eve = Client()
    join(eve, ada.email, ada.email, NEW_PASSWORD)
    for _ in range(5):
        signs_in(client, ada.email, "a wrong guess")
    form = {"oldpassword": NEW_PASSWORD, **NEW_PASSWORDS}
    assert eve.post("/accounts/password/change/", form).status_code == 302
    assert not signs_in(client, ada.email, PASSWORD)


def test_asking_which_usernames_are_taken_is_limited(client, ada):
    tries = [client.post("/accounts/signup/", {"username": "ada"}) for _ in range(21)]
    assert [answer.status_code for answer in tries] == [200] * 20 + [429]


def test_a_link_works_once_even_if_the_password_stays_the_same(client, db):
    join(client, "ada", "ada@example.org", NEW_PASSWORD)
    client.logout()
    User.objects.update(last_login=None)
    link = reset_link(User.objects.get())
    client.post(client.get(link).url, NEW_PASSWORDS)
    assert "no longer works" in client.get(link, follow=True).text


def test_changing_the_password_needs_the_old_one(client, ada):
    client.force_login(ada)
    for old, changed in (("wrong", False), (PASSWORD, True)):
        client.post("/accounts/password/change/", {"oldpassword": old, **NEW_PASSWORDS})
        assert User.objects.get().check_password(NEW_PASSWORD) == changed
