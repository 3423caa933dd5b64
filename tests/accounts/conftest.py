import pytest

from bookstore.core.mail import sender
from tests.factories import make_reader


@pytest.fixture
def ada(db):
    """Her address is unconfirmed, like that of every account from before the shop had mail."""
    return make_reader("ada").user


@pytest.fixture
def sent(settings, mailoutbox, db):
    """Sets mail up, and gives the messages that have gone since it was last called."""
    settings.EMAIL_URL, settings.ACCOUNT_EMAIL_VERIFICATION = "memorymail://", "mandatory"

    def sent():
        messages = sender.submit(mailoutbox.copy).result()
        mailoutbox.clear()
        return messages

    yield sent
    sent()  # Or the next test would get this one's mail.
