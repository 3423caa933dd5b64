import re
from email import message_from_bytes, policy
from queue import Queue

import environ
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Message
from django.contrib.auth.hashers import MD5PasswordHasher
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from bookstore.core.models import Shop
from bookstore.readers.reset_links import reset_link
from bookstore.readers.signing_in import ACCOUNTS_TRIED_AT_AN_ADDRESS
from bookstore.storefront.post_room import post_room
from tests.factories import PASSWORD, make_reader
from tests.servers import free_port

NEW_PASSWORD = "quite another phrase"
NEW_PASSWORDS = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


@pytest.fixture
def ada(db):
    return make_reader("ada").user


@pytest.fixture
def sent(settings, mailoutbox, transactional_db):
    settings.EMAIL_URL = "memorymail://"

    def sent():
        return post_room.submit(lambda: mailoutbox).result()

    yield sent
    sent()  # Or the next test would get this one's mail.


def signs_in(client, login, password):
    client.logout()
    client.post("/accounts/login/", {"login": login, "password": password})
    return "_auth_user_id" in client.session


def ask_for_reset(client, email):
    return client.post("/accounts/password/reset/", {"email": email}, follow=True)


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
    path = re.search(r"https://books\.example(\S+)", message.body)[1]
    client.post(client.get(path).url, NEW_PASSWORDS)
    assert signs_in(client, "ada@example.org", NEW_PASSWORD)


def test_reset_answers_alike_for_a_stranger(client, ada, sent):
    known, unknown = (ask_for_reset(client, email) for email in (ada.email, "eve@example.org"))
    assert (known.text, known.redirect_chain) == (unknown.text, unknown.redirect_chain)
    assert [message.to for message in sent()] == [[ada.email]]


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


def join(client, username, email, password):
    client.logout()
    form = {"username": username, "email": email, "password1": password}
    assert client.post("/accounts/signup/", form).url == "/welcome/"
    return User.objects.get(username=username)


def test_accounts_that_share_an_address_each_need_their_own_password(client, ada):
    eve = join(client, "eve", ada.email, NEW_PASSWORD)
    for password, user in ((PASSWORD, ada), (NEW_PASSWORD, eve)):
        assert signs_in(client, ada.email, password)
        assert client.session["_auth_user_id"] == str(user.pk)
    assert not signs_in(client, "ada", NEW_PASSWORD)
    assert not signs_in(client, "eve", PASSWORD)


def test_an_account_that_a_crowd_pushes_out_of_its_address_gets_it_back(client, ada, sent):
    names = [f"eve{number}" for number in range(ACCOUNTS_TRIED_AT_AN_ADDRESS + 3)]
    for name in names:
        join(client, name, ada.email, f"the phrase of {name}, a stranger")
    assert not signs_in(client, ada.email, PASSWORD)
    assert signs_in(client, "ada", PASSWORD)
    client.logout()
    ask_for_reset(client, ada.email)
    [message] = sent()
    links = dict(re.findall(r"(\w+):\n(http\S+)", message.body))
    assert list(links) == ["ada", *names]
    client.post(client.get(links["ada"]).url, NEW_PASSWORDS)
    assert signs_in(client, ada.email, NEW_PASSWORD)
    assert client.session["_auth_user_id"] == str(ada.pk)


def test_a_password_is_stored_differently_each_time(client, db):
    accounts = [join(client, name, "home@example.org", PASSWORD) for name in ("ada", "bea")]
    assert len({account.password for account in accounts}) == 2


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


@pytest.fixture
def work_for(client, monkeypatch):
    """The status of a visitor's request, and the hashes and queries that it took."""
    hashes, encode = [], MD5PasswordHasher.encode
    monkeypatch.setattr(MD5PasswordHasher, "encode", lambda *a: hashes.append(1) or encode(*a))

    def measure(page, **form):
        client.logout()
        cache.clear()
        hashes.clear()
        with CaptureQueriesContext(connection) as queries:
            status = client.post(f"/accounts/{page}/", form).status_code
        return status, len(hashes), len(queries)

    return measure


def test_a_stranger_sees_the_same_whoever_has_the_address(client, ada, sent, work_for):
    join(client, "bea", "bea@example.org", PASSWORD)
    for number in range(4):
        join(client, f"crowd{number}", "crowd@example.org", PASSWORD)

    def pry(email):
        phrases = [f"{NEW_PASSWORD} {number}" for number in range(4)]
        for number, phrase in enumerate(phrases):
            yield work_for("login", login=email, password="a wrong guess")
            yield work_for("signup", username=f"{email[:3]}{number}", email=email, password1=phrase)
        yield work_for("password/reset", email=email)
        sent()
        for phrase in phrases:
            yield work_for("login", login=email, password=phrase)

    emails = ["nobody@example.org", ada.email, "bea@example.org", "crowd@example.org"]
    [steps] = {tuple(pry(email)) for email in emails}
    assert [step[:2] for step in steps] == [
        *[(200, 3), (302, 1)] * 4,
        (302, 0),
        *[(200, 3), (302, 3), (302, 2), (302, 1)],
    ]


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


def test_a_username_that_is_anothers_address_locks_neither_out(client, ada):
    eve = join(client, ada.email, "eve@example.org", NEW_PASSWORD)
    for password, user in ((PASSWORD, ada), (NEW_PASSWORD, eve)):
        assert signs_in(client, ada.email, password)
        assert client.session["_auth_user_id"] == str(user.pk)


def test_staff_can_close_an_account_whose_address_is_shared(client, ada, admin_client):
    eve = join(client, "eve", ada.email, NEW_PASSWORD)
    admin_client.post(f"/admin/auth/user/{eve.pk}/change/", {"username": "eve", "email": eve.email})
    assert not signs_in(client, "eve", NEW_PASSWORD)


def test_changing_the_password_needs_the_old_one(client, ada):
    client.force_login(ada)
    for old, changed in (("wrong", False), (PASSWORD, True)):
        client.post("/accounts/password/change/", {"oldpassword": old, **NEW_PASSWORDS})
        assert User.objects.get().check_password(NEW_PASSWORD) == changed


def test_changing_the_address_needs_the_password_and_retires_the_old_one(client, ada, sent):
    client.force_login(ada)
    ada.refresh_from_db()
    link = reset_link(ada)
    client.post("/accounts/email/", {"email": "new@example.org", "password": "wrong"})
    assert User.objects.get().email == "ada@example.org"
    client.post("/accounts/email/", {"email": "New@example.org", "password": PASSWORD})
    assert [message.to for message in sent()] == [["ada@example.org"]]
    assert client.get("/account/").status_code == 200
    assert "no longer works" in client.get(link, follow=True).text
    assert not signs_in(client, "ada@example.org", PASSWORD)
    assert signs_in(client, "new@example.org", PASSWORD)


def test_a_link_arrives_through_a_real_mail_server(client, ada, settings, sent):
    received, port = Queue(), free_port()

    class Inbox(Message):
        handle_message = staticmethod(received.put)

    settings.EMAIL_URL = f"smtp://127.0.0.1:{port}"
    for name, value in environ.Env.email_url_config(settings.EMAIL_URL).items():
        setattr(settings, name, value)
    Shop(name="Bücherstube").save()
    server = Controller(Inbox(), hostname="127.0.0.1", port=port)
    server.start()
    try:
        ask_for_reset(client, ada.email)
        mail = message_from_bytes(received.get(timeout=20).as_bytes(), policy=policy.default)
    finally:
        server.stop()
    assert (mail["X-RcptTo"], mail["Subject"]) == (ada.email, "Bücherstube: Reset your password")
    client.post(client.get(re.search(r"http\S+", mail.get_content())[0]).url, NEW_PASSWORDS)
    assert signs_in(client, "ada", NEW_PASSWORD)
