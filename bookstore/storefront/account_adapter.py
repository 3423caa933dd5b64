"""How allauth stores this shop's passwords and sends its mail."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib.auth.models import User
from django.forms import Form
from django.http import HttpRequest

from bookstore.core.context import current_shop
from bookstore.readers.passwords import set_password
from bookstore.storefront.post_room import post


class ShopAccountAdapter(DefaultAccountAdapter):
    def save_user(self, request: HttpRequest, user: User, form: Form, commit: bool = True) -> User:
        user.username, user.email = form.cleaned_data["username"], form.cleaned_data["email"]
        set_password(user=user, password=form.cleaned_data["password1"])
        return user

    def set_password(self, user: User, password: str) -> None:
        set_password(user=user, password=password)

    def format_email_subject(self, subject: str) -> str:
        return " ".join(f"{current_shop().name}: {subject}".split())

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        post([self.render_mail(template_prefix, email, context)])
