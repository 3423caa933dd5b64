"""A served shop and a real mail server, which wants TLS and a password."""

import re
import ssl
import subprocess
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from queue import Queue
from urllib.parse import quote

import pytest
import requests
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.real_shop import RealShop, sign_in, submit
from tests.servers import free_port, program, wait_until

MAIL_PASSWORD = "p@ss/word#1"
PASSWORDS = ["the first long phrase", "quite another phrase"]

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def certificate(path):
    """For 127.0.0.1, with its key."""
    command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mail"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", path, "-out", path]
    subprocess.run([program("openssl"), *command.split(), *options], check=True)
    return path


@contextmanager
def mail_server(port, certificate, on_arrival=lambda: None):
    inbox = Queue()

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            inbox.put(message_from_bytes(envelope.content, policy=policy.default))
            on_arrival()
            return "250 OK"

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"shop", MAIL_PASSWORD.encode()), handled=False)

    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate)
    demands = {"require_starttls": True, "auth_required": True, "authenticator": check}
    server = Controller(Handler(), hostname="127.0.0.1", port=port, tls_context=tls, **demands)
    server.start()
    try:
        yield inbox
    finally:
        server.stop()


def test_a_reader_joins_and_resets_by_mail_that_no_impostor_gets(tmp_path):
    port, trusted = free_port(), certificate(tmp_path / "trusted.pem")
    variables = {
        "EMAIL_URL": f"smtp+tls://shop:{quote(MAIL_PASSWORD, safe='')}@127.0.0.1:{port}",
        "GRUNDY_MAIL_FROM": "Bücherstube <post@books.example>",
        "SSL_CERT_FILE": str(trusted),
    }
    with RealShop(tmp_path, **variables) as shop, requests.Session() as browser:
        shop.serve("web")
        reset_page, address = f"{shop.url}/accounts/password/reset/", {"email": "ada@example.org"}

        def next_link():
            mail = inbox.get(timeout=30)
            assert (mail["From"], mail["To"]) == (variables["GRUNDY_MAIL_FROM"], "ada@example.org")
            return re.search(r"http\S+", mail.get_content())[0]

        with mail_server(port, certificate(tmp_path / "impostor.pem")) as inbox:
            submit(browser, reset_page, address)
            wait_until(lambda: "(SSLCertVerificationError)" in shop.log(), "the refusal")
            assert inbox.empty()

        with mail_server(port, trusted) as inbox:
            form = address | {"username": "ada", "password1": PASSWORDS[0]}
            submit(browser, f"{shop.url}/accounts/signup/", form)
            assert "/login/" in browser.get(f"{shop.url}/account/", timeout=30).url
            assert submit(browser, next_link(), {}).headers["Location"] == "/welcome/"

            browser.cookies.clear()
            submit(browser, reset_page, address)
            submit(browser, next_link(), dict.fromkeys(["password1", "password2"], PASSWORDS[1]))
            assert sign_in(browser, shop.url, "ada@example.org", PASSWORDS[1]).is_redirect
            assert "Not confirmed" not in browser.get(f"{shop.url}/account/", timeout=30).text
            assert inbox.get(timeout=30)["Subject"] == "Grundy: Your password is changed"


SUBSCRIBE = """
from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from bookstore.letters.subscriptions import choose_frequency
from bookstore.readers.accounts import reader_of
for name in ("ada", "bo", "cy"):
    user = User.objects.create_user(name, f"{name}@example.org")
    EmailAddress.objects.create(user=user, email=user.email, verified=True)
    choose_frequency(reader=reader_of(user), frequency="weekly")
"""


def test_a_worker_that_is_killed_as_a_letter_arrives_does_not_send_it_again(tmp_path):
    port, trusted = free_port(), certificate(tmp_path / "trusted.pem")
    variables = {
        "EMAIL_URL": f"smtp+tls://shop:{quote(MAIL_PASSWORD, safe='')}@127.0.0.1:{port}",
        "GRUNDY_PUBLIC_URL": "https://books.example",
        "SSL_CERT_FILE": str(trusted),
    }
    with RealShop(tmp_path, **variables) as shop:
        shop.stock()
        shop.run("shell", "-c", SUBSCRIBE)
        doomed, known = [], threading.Event()

        def kill_before_answering():
            known.wait(60)
            if doomed:
                shop.kill(doomed.pop())

        with mail_server(port, trusted, kill_before_answering) as inbox:
            doomed.append(first := shop.serve("worker", "beat"))
            known.set()
            first.wait(60)
            assert inbox.qsize() == 1
            shop.serve("worker", "beat")
            finished = "core_job WHERE handler LIKE '%send_letters' AND state = 'done'"
            wait_until(lambda: shop.count(finished), "the job to be taken up again")
        assert [mail["To"].partition("@")[0] for mail in inbox.queue] == ["ada", "bo", "cy"]
