"""Sends mail after the request, so that its time and outcome show nothing about an address.

It is not a job, whose parameters staff can read: a reset link is as good as a password.
"""

import logging
import random
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import connection

logger = logging.getLogger(__name__)

# Work that began at once would slow the very answer that it is kept out of.
SECONDS_BEFORE_STARTING = (0.1, 0.5)

post_room = ThreadPoolExecutor(max_workers=1, thread_name_prefix="mail")


def post(messages: Iterable[EmailMessage]) -> None:
    """A generator does its work in the post room too."""
    if settings.EMAIL_URL:
        start = time.monotonic() + random.uniform(*SECONDS_BEFORE_STARTING)
        post_room.submit(_send, messages, start)


def _send(messages: Iterable[EmailMessage], start: float) -> None:
    time.sleep(max(0, start - time.monotonic()))
    try:
        for message in messages:
            message.send()
    except Exception as error:  # Its text may hold the reader's address.
        logger.error("Mail could not be sent (%s). Check EMAIL_URL.", type(error).__name__)
    finally:
        connection.close()
