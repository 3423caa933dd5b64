"""How allauth changes a password here, and sends this shop's mail."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib.auth.models import User

from bookstore.core.context import current_shop
from bookstore.readers.addresses import take_address
from bookstore.storefront.post_room import post


class ShopAccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": "That e-mail address and password do not match. "
        "Try your username, or reset your password."
    }

    def set_password(self, user: User, password: str) -> None:
        """The new one signs in at once, by username and by address."""
        super().set_password(user, password)
        take_address(user=user, email=user.email)
        # allauth itself forgets only the wrong guesses that were made by address. A username that
        # looks like one shares its count, which may be another reader's.
        if "@" not in user.username:
            self._delete_login_attempts_cached_email(self.request, username=user.username)

    def format_email_subject(self, subject: str) -> str:
        return " ".join(f"{current_shop().name}: {subject}".split())

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        post([self.render_mail(template_prefix, email, context)])
