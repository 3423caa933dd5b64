"""The shop's mail. A job sends a message itself; a request leaves that to `send_later`."""

import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from bookstore.core.context import current_shop

logger = logging.getLogger(__name__)

sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="mail")


def compose(template: str, *, to: str, context: dict[str, Any]) -> EmailMessage:
    """From TEMPLATE_subject.txt and TEMPLATE_message.txt, which also get `shop` and `site_url`."""
    shop = current_shop()
    context = {"shop": shop, "site_url": settings.PUBLIC_URL} | context
    subject, body = (
        render_to_string(f"{template}_{part}.txt", context) for part in ("subject", "message")
    )
    return EmailMessage(" ".join(f"{shop.name}: {subject}".split()), body.strip(), to=[to])


def send_later(message: EmailMessage) -> None:
    """In a thread, so that no page waits for the mail server or shows what it answered.

    It is not a job, whose parameters are stored: a reset link is as good as a password.
    """
    if settings.EMAIL_URL:
        sender.submit(_send, message)


def _send(message: EmailMessage) -> None:
    try:
        message.send()
    except Exception as error:  # Its text may hold the reader's address.
        logger.error("Mail could not be sent (%s). Check EMAIL_URL.", type(error).__name__)
