"""The forms on the account pages."""

from typing import Any

from allauth.account.fields import EmailField
from allauth.account.forms import ReauthenticateForm, ResetPasswordForm, SignupForm
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

from bookstore.readers.addresses import accounts_at
from bookstore.readers.profiles import birth_years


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
    email = EmailField(label="New e-mail address", max_length=254, widget=forms.EmailInput)
    field_order = ["email", "password"]


class JoinForm(SignupForm):
    def validate_unique_email(self, value: str) -> str:
        self.accounts = accounts_at(value)
        return super().validate_unique_email(value) if self.accounts else value

    def try_save(self, request: HttpRequest) -> tuple[User | None, HttpResponse | None]:
        """A reader who joins again with their address and password gets their own account back."""
        email, password = self.cleaned_data["email"], self.cleaned_data["password1"]
        if self.accounts and ratelimit.consume(request, action="join_again", key=email):
            for user in self.accounts:
                if user.check_password(password):
                    if user.last_login:
                        messages.info(request, "You already have an account, so we opened that.")
                    return user, perform_login(request, user)
        return super().try_save(request)


class ResetForm(ResetPasswordForm):
    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        self.users = [user for user in accounts_at(email) if user.is_active]
        return email
