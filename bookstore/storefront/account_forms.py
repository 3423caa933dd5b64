"""The forms on the account pages."""

from typing import Any

from allauth.account.forms import ReauthenticateForm, ResetPasswordForm
from django import forms

from bookstore.readers.profiles import birth_years
from bookstore.readers.signing_in import accounts_at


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


class ResetForm(ResetPasswordForm):
    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        self.users = [user for user in accounts_at(email) if user.is_active]
        return email
