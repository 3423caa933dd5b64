"""The forms on the account pages."""

from collections.abc import Iterator
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.fields import EmailField
from allauth.account.forms import ReauthenticateForm, SignupForm
from django import forms
from django.core.mail import EmailMessage
from django.http import HttpRequest

from bookstore.core.context import current_shop
from bookstore.readers.addresses import accounts_at
from bookstore.readers.profiles import birth_years
from bookstore.readers.reset_links import reset_link
from bookstore.storefront.post_room import post


class ProfileForm(forms.Form):
    birth_year = forms.IntegerField(required=False)
    region = forms.CharField(
        label="Region", required=False, max_length=100, help_text="A country, county or town."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        years = birth_years()
        self.fields["birth_year"] = forms.IntegerField(
            label="Year of birth", required=False, min_value=years[0], max_value=years[-1]
        )


class PasswordCheckForm(ReauthenticateForm):
    """Wrong answers count towards the same limit as wrong sign-ins."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)


class EmailForm(PasswordCheckForm):
    email = forms.EmailField(label="New e-mail address", max_length=254)
    field_order = ["email", "password"]


class JoinForm(SignupForm):
    def validate_unique_email(self, value: str) -> str:
        """Any address will do, so none is looked up."""
        return value


class ResetForm(forms.Form):
    email = EmailField()

    def save(self, request: HttpRequest) -> None:
        post(_reset_mail(request, self.cleaned_data["email"]))


def _reset_mail(request: HttpRequest, email: str) -> Iterator[EmailMessage]:
    """One message however many accounts there are, so that none can crowd another out."""
    if accounts := list(accounts_at(email).filter(is_active=True).reverse()):
        links = [(user.username, reset_link(user, request)) for user in accounts]
        context = {"shop": current_shop(), "links": links}
        yield get_adapter().render_mail(
            "account/email/password_reset_key", accounts[0].email, context
        )
