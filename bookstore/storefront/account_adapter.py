"""How allauth sends this shop's mail."""

import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMessage

from bookstore.core.context import current_shop
from bookstore.readers.passwords import reset_link

logger = logging.getLogger(__name__)

# Not a job, whose parameters staff can read: a reset link is as good as a password.
post_room = ThreadPoolExecutor(max_workers=1, thread_name_prefix="mail")


class ShopAccountAdapter(DefaultAccountAdapter):
    def format_email_subject(self, subject: str) -> str:
        return " ".join(f"{current_shop().name}: {subject}".split())

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        # The shop's own address, whatever host the request named.
        link = {"password_reset_url": reset_link(user, self.request)}
        super().send_password_reset_mail(user, email, context | link)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Later, so that a slow or broken mail server does not show which addresses are known."""
        if settings.EMAIL_URL:
            post_room.submit(_send, self.render_mail(template_prefix, email, context))


def _send(message: EmailMessage) -> None:
    try:
        message.send()
    except Exception as error:  # Its text may hold the reader's address.
        logger.error("Mail could not be sent (%s). Check EMAIL_URL.", type(error).__name__)
