from typing import Any

from django import forms

from bookstore.readers.addresses import accounts_at


class AccountForm(forms.ModelForm):
    """There is no password here: a reset link lets its owner choose one."""

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        others = type(self.instance).objects.exclude(pk=self.instance.pk)
        if others.filter(username__iexact=username).exists():
            raise forms.ValidationError("Another account has this username.")
        return username

    def clean_email(self) -> str:
        email = self.cleaned_data["email"].lower()
        # Accounts may share an unconfirmed address, and staff must still be able to edit them.
        if email == self.instance.email.lower():
            return email
        if email and any(user != self.instance for user in accounts_at(email)):
            raise forms.ValidationError("Another account has this address.")
        return email

    def clean(self) -> dict[str, Any] | None:
        values = self.cleaned_data
        has_role = values.get("groups") or values.get("is_superuser")
        if has_role and "is_staff" in self.fields and not values.get("is_staff"):
            self.add_error("is_staff", "Tick this too, or they cannot open the back office.")
        return super().clean()
