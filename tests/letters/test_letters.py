"""The letter, through a real SMTP server that can be told to fail."""

import re
import threading
from datetime import timedelta
from email import message_from_bytes, policy
from types import SimpleNamespace

import lxml.html
import pytest
from aiosmtpd.controller import Controller
from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client
from django.utils import timezone

from bookstore.catalog.models import Book, Edition
from bookstore.catalog.refresh import refresh_books
from bookstore.core.models import Job, Shop
from bookstore.letters import sending
from bookstore.letters.models import SentBook, Subscription
from bookstore.letters.subscriptions import choose_frequency, due, pass_over_due_letters
from bookstore.letters.tasks import notice_due_letters
from bookstore.readers.accounts import delete_reader
from bookstore.readers.bulk.sale_matching import SaleRow
from bookstore.readers.bulk.sales import record_sales
from bookstore.readers.models import Click, SaleCredit
from bookstore.readers.recommendation_ids import read_id
from bookstore.readers.unlinking import opt_out
from recommendations import engagement
from recommendations.experiments.arms import arm_of, arrivals
from recommendations.experiments.running import start_experiment
from recommendations.models import Experiment, ShelfDay
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer
from tests.factories import make_book, make_reader, rate
from tests.servers import free_port
from tests.shops import build_model, make_small_shop

pytestmark = pytest.mark.django_db

SITE = "https://books.example"
HOSTILE = '<img src=x onerror=alert(1)> "Q" & {{ shop }}'


class Mailbox:
    """`faults` gives the next answer to a command."""

    def __init__(self):
        self.raw, self.faults = [], {}

    def _answer(self, server, command):
        if (fault := self.faults.pop(command, "250 OK")) == "hang up":
            server.transport.abort()
        elif fault == "silence":
            threading.Event().wait(0.5)
        return fault

    async def handle_MAIL(self, server, session, envelope, address, options):
        if (answer := self._answer(server, "MAIL")) == "250 OK":
            envelope.mail_from = address
        return answer

    async def handle_RCPT(self, server, session, envelope, address, options):
        if (answer := self._answer(server, "RCPT")) == "250 OK":
            envelope.rcpt_tos.append(address)
        return answer

    async def handle_DATA(self, server, session, envelope):
        self.raw.append(envelope.content)  # Whatever it then says.
        return self._answer(server, "DATA")

    async def handle_QUIT(self, server, session, envelope):
        return self._answer(server, "QUIT").replace("250", "221")


@pytest.fixture(scope="module")
def smtp():
    server = Controller(Mailbox(), hostname="127.0.0.1", port=free_port())
    server.start()
    yield server
    server.stop()


@pytest.fixture
def post(smtp, settings, run_queued_jobs):
    """`post.after(days)` lets time pass and a worker work, and gives the mail that came."""
    settings.EMAIL_URL, settings.PUBLIC_URL = f"smtp://127.0.0.1:{smtp.port}", SITE
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", smtp.port
    box = smtp.handler
    box.faults.clear()

    def after(days=0):
        gone = timedelta(days=days)
        Subscription.objects.update(
            due_at=F("due_at") - gone, last_sent_at=F("last_sent_at") - gone
        )
        SentBook.objects.update(sent_at=F("sent_at") - gone)
        Job.objects.update(finished_at=F("finished_at") - gone)
        box.raw.clear()
        notice_due_letters()
        run_queued_jobs()
        return [message_from_bytes(raw, policy=policy.default) for raw in box.raw]

    return SimpleNamespace(after=after, box=box)


def subscriber(name="ada", frequency="weekly"):
    reader = make_reader(name)
    EmailAddress.objects.create(user=reader.user, email=reader.user.email, verified=True)
    choose_frequency(reader=reader, frequency=frequency)
    return reader


def some_books(count=12):
    return [make_book(f"Book {number}") for number in range(count)]


def page_of(mail):
    return lxml.html.fromstring(mail.get_body(["html"]).get_content())


def titles(mail):
    return [heading.text_content() for heading in page_of(mail).iter("h3")]


def first_link(mail):
    return page_of(mail).find(".//h3/a").get("href").removeprefix(SITE)


def test_the_picks_are_the_readers_shelf_in_stock_with_reasons_and_prices(post):
    shop, ada = make_small_shop(), subscriber()
    rate(ada, shop.fantasy[0])
    first = Shelves(Viewer.of_reader(ada)).get(ShelfKey(ShelfKind.FOR_YOU), 1).items[0].book
    for book in Book.objects.all():
        Edition.objects.create(book=book, price="8.50", quantity=int(book.pk != first.id))
    refresh_books(Book.objects.values_list("pk", flat=True))
    [mail] = post.after()
    Shop(recommend_only_in_stock=True).save()
    shelf = Shelves(Viewer.of_reader(ada)).get(ShelfKey(ShelfKind.FOR_YOU), 5)
    assert titles(mail) == [item.book.title for item in shelf.items]
    assert first.title not in titles(mail)
    assert (mail["To"], mail["Subject"]) == ("ada@example.org", "Grundy: Books for you this week")
    for text in (mail.get_body(["plain"]).get_content(), page_of(mail).text_content()):
        assert all(item.reason.text in text and item.book.title in text for item in shelf.items)
        assert text.count("£8.50") == 5


def test_a_reader_keeps_their_arm_of_an_experiment(post):
    shop = make_small_shop()
    experiment = start_experiment(first="hybrid", second="popular", measure="copies")
    Experiment.objects.update(seed="fixed")
    experiment.refresh_from_db()
    readers = []
    while len({arm_of(experiment, reader.pk) for reader in readers}) < 2:
        readers.append(subscriber(f"reader{len(readers)}"))
        rate(readers[-1], shop.fantasy[0])
    letters = [titles(mail) for mail in post.after()]
    arrivals.flush()
    for reader, letter in zip(readers, letters, strict=True):
        strategy = experiment.strategies[arm_of(experiment, reader.pk)]
        shelf = Shelves(Viewer.of_reader(reader)).get(ShelfKey.of_strategy(strategy), 5)
        assert letter == [item.book.title for item in shelf.items]
    assert letters[0] != letters[-1]
    arrivals.flush()
    opt_out(reader=readers[0])
    assert experiment.participants.count() == len(readers) - 1


def test_a_newly_arrived_next_volume_leads_and_no_later_one_follows(post):
    make_small_shop(books_per_genre=8, model=False)
    old, new = [{"received_on": "2001-01-01"}], [{"received_on": timezone.localdate()}]
    books = {
        f"{series} {volume}": make_book(
            f"{series} {volume}", series=series, volume=volume, editions=new if is_new else old
        )
        for series, arrivals in {"Tide": [0, 1, 1], "Salt": [0, 0], "Unread": [0, 1]}.items()
        for volume, is_new in enumerate(arrivals, start=1)
    }
    build_model()
    ada = subscriber()
    rate(ada, books["Tide 1"])
    rate(ada, books["Salt 1"])
    [mail] = post.after()
    heading = page_of(mail).find(".//h2")
    assert heading.text == "New in your series"
    assert [title.text_content() for title in heading.getparent().iter("h3")] == ["Tide 2"]
    later = [title for _ in range(4) for letter in post.after(7) for title in titles(letter)]
    assert titles(mail).count("Tide 2") == 1
    assert later
    assert not {"Tide 2", "Tide 3", "Unread 2"} & set(later)


def test_letters_keep_their_rhythm_and_no_book_comes_again_for_six_months(post):
    some_books(7)
    ada = subscriber()
    subscriber("bo", "monthly")
    first = post.after()
    choose_frequency(reader=ada, frequency="never")
    choose_frequency(reader=ada, frequency="weekly")
    assert (len(first), post.after(), post.after(5)) == (2, [], [])
    [second] = post.after(3)
    assert len({*titles(first[0]), *titles(second)}) == len(titles(second)) + 5 == 7
    assert [mail["To"] for mail in post.after(23)] == ["bo@example.org"]
    assert post.after(152) == []
    assert [titles(mail) for mail in post.after(1)] == [titles(first[0])] * 2


def test_hostile_names_stay_text(post):
    Shop(name=f"{HOSTILE}\r\nBcc: eve@example.org").save()
    make_book(HOSTILE, authors=["</p><script>x</script>"])
    make_book("B\n.\nQUIT", cover_url='https://covers.example/"onload="x')
    subscriber()
    [mail] = post.after()
    assert HOSTILE in titles(mail)
    assert f"{HOSTILE}, by </p><script>x</script>" in mail.get_body(["plain"]).get_content()
    assert not page_of(mail).xpath("//script | //*[@onerror or @onload]")
    assert (len(page_of(mail).xpath("//img")), mail["Bcc"]) == (1, None)


def test_one_click_unsubscribes_and_a_scanner_does_not(post):
    some_books()
    ada = subscriber()
    [mail] = post.after()
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    url = re.search(rb"\nList-Unsubscribe:\s+<(https://\S+)>\r\n", post.box.raw[0])[1].decode()
    assert url in mail.get_body(["plain"]).get_content()
    path, click = url.removeprefix(SITE), {"List-Unsubscribe": "One-Click"}
    stranger = Client(enforce_csrf_checks=True)
    assert "Stop the letter?" in stranger.get(path).text
    for wrong in (path.replace(":", ":x"), first_link(mail).replace("/book/", "/stop/")):
        assert stranger.post(wrong, click).status_code == 404
    assert len(post.after(7)) == 1
    assert stranger.post(path, click).status_code == 200
    assert post.after(7) == []
    delete_reader(reader=ada)
    assert stranger.post(path, click).status_code == 200
    assert (Subscription.objects.count(), SentBook.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("command", "fault", "at_once", "in_two_hours"),
    [
        ("STARTTLS", "", [], ["ada", "bo"]),
        ("MAIL", "451 Busy", [], ["ada", "bo"]),
        ("MAIL", "hang up", [], ["bo"]),
        ("RCPT", "450 Greylisted", ["bo"], ["ada"]),
        ("RCPT", "550 No ada@example.org here", ["bo"], []),
        ("RCPT", "hang up", [], ["bo"]),
        ("DATA", "451 Oops, ada@example.org", ["ada"], ["bo"]),
        ("DATA", "hang up", ["ada"], ["bo"]),
        ("DATA", "silence", ["ada"], ["bo"]),
        ("QUIT", "hang up", ["ada", "bo"], []),
        ("QUIT", "500 What", ["ada", "bo"], []),
    ],
)
def test_a_failing_server_gets_no_letter_twice(
    post, settings, command, fault, at_once, in_two_hours
):
    some_books()
    subscriber("ada"), subscriber("bo")
    post.box.faults[command] = fault
    settings.EMAIL_USE_TLS = command == "STARTTLS"  # Which this server does not offer.
    if fault == "silence":
        settings.EMAIL_TIMEOUT = 0.4

    def names(days):
        return sorted(mail["To"].partition("@")[0] for mail in post.after(days))

    assert names(0) == at_once
    assert "example.org" not in str(list(Job.objects.values()))
    settings.EMAIL_USE_TLS, settings.EMAIL_TIMEOUT = False, 20
    assert (names(0), names(1 / 12), names(1)) == ([], in_two_hours, [])
    assert names(7) == ["ada", "bo"]


def test_of_two_workers_with_one_letter_only_one_sends_it(post):
    some_books()
    subscriber()
    stale = Subscription.objects.get()
    assert len(post.after()) == 1
    assert (sending._send(stale), len(post.box.raw)) == ("called off", 1)


def test_a_restored_shop_skips_what_may_have_gone_since(post):
    some_books()
    subscriber()
    pass_over_due_letters()
    assert (post.after(), len(post.after(8))) == ([], 1)


def test_only_a_confirmed_address_of_an_open_account_gets_one(post, client, settings):
    some_books()
    reader = make_reader("ada")
    client.force_login(reader.user)
    page = client.post("/account/letter/", {"frequency": "weekly"}, follow=True)
    assert "Confirm your e-mail address first" in page.text
    address = EmailAddress.objects.create(user=reader.user, email="ada@example.org", verified=True)
    assert client.post("/account/letter/", {"frequency": "hourly"}).status_code == 404
    page = client.post("/account/letter/", {"frequency": "monthly"}, follow=True)
    assert 'value="monthly" checked' in page.text
    [mail] = post.after()
    details = client.get("/account/my-details.json").json()
    assert details["letter"] == "monthly"
    assert [book["title"] for book in details["sent_in_letters"]] == titles(mail)
    settings.PUBLIC_URL = ""
    assert "A letter from us" not in client.get("/account/").text
    assert (post.after(31), due().count()) == ([], 1)
    User.objects.update(is_active=False)
    assert not due()
    User.objects.update(is_active=True)
    address.delete()
    assert not due()


@pytest.mark.parametrize("opted_out", [False, True])
def test_a_link_is_a_click_on_its_shelf_and_credits_the_sale(
    post, client, settings, tmp_path, opted_out
):
    settings.API_CALLS_FILE = tmp_path / "calls"  # Which remembers the day's clicks.
    book = make_book(editions=[{"product_url": "https://shop.example/a?variant=2#top"}])
    ada = subscriber()
    if opted_out:
        opt_out(reader=ada)
    engagement.flush()
    ShelfDay.objects.all().delete()
    [mail] = post.after()
    client.head(first_link(mail))
    assert not Click.objects.exists()
    for _ in range(2):
        to = client.get(first_link(mail))["Location"]
    signed = re.fullmatch(r"https://shop.example/a\?variant=2&recommendation_id=(.+)#top", to)[1]
    assert read_id(signed.replace("%3A", ":")).shelf == "for-you"
    assert client.get(first_link(mail).replace(":", ":x")).status_code == 404
    engagement.flush()
    assert list(ShelfDay.objects.values_list("shelf", "shown", "clicked")) == [("for-you", 1, 1)]
    assert Click.objects.exists() != opted_out
    record_sales(rows=[SaleRow(book.pk, ada.external_id, occurred_at=timezone.now())])
    assert list(SaleCredit.objects.values_list("shelf", flat=True)) == ["for-you"] * (not opted_out)


def test_staff_preview_a_letter_and_nothing_is_sent_or_counted(post, admin_client, client):
    make_book(HOSTILE)
    ada = subscriber()
    page = admin_client.get("/admin/letter/", {"reader": ada.pk}).text
    assert "1 weekly" in page
    assert "<img src=x" not in page
    preview = admin_client.get(path := f"/admin/letter/{ada.pk}/")
    assert "default-src 'none'" in preview["Content-Security-Policy"]
    assert "/letter/" not in preview.text
    assert admin_client.get("/admin/letter/", {"reader": "x"}).status_code == 200
    client.force_login(User.objects.create_user("clerk", is_staff=True))
    assert client.get(path).status_code == client.get("/admin/letter/").status_code == 403
    [mail] = post.after()
    assert titles(mail) == [lxml.html.fromstring(preview.text).find(".//h3").text_content()]
    assert "no letter now" in admin_client.get("/admin/letter/", {"reader": ada.pk}).text
