"""Where allauth does things the shop's way: who must confirm an address, and the mail."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpResponse

from bookstore.core.mail import compose, send_later
from bookstore.readers.addresses import must_confirm_first


class ConfirmNewAccounts(EmailVerificationStage):
    def handle(self) -> tuple[HttpResponse | None, bool]:
        user = self.login.user  # None for a sign-up at an address that is taken.
        return super().handle() if user is None or must_confirm_first(user) else (None, True)


class ShopAccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": "That e-mail address and password do not match. "
        "Try your username, or reset your password.",
        "username_taken": "That username is taken. If it is yours, sign in instead.",
    }

    def get_login_stages(self) -> list[str]:
        return [f"{__name__}.{ConfirmNewAccounts.__name__}"]

    def set_password(self, user: User, password: str) -> None:
        """A reset ends the wait after wrong guesses, by whichever name they were made."""
        super().set_password(user, password)
        if self.request.user.is_authenticated:
            return  # Anyone can open an account at an address, and change its password at will.
        self._delete_login_attempts_cached_email(self.request, email=user.email)
        if "@" not in user.username:  # Otherwise its count may be that of another's address.
            self._delete_login_attempts_cached_email(self.request, username=user.username)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site_url = settings.PUBLIC_URL or self.request.build_absolute_uri("/").rstrip("/")
        send_later(compose(template_prefix, to=email, context=context | {"site_url": site_url}))
