"""What a reader does on the account pages."""

import re

from django.contrib.auth import get_user

NEW_PASSWORD = "quite another phrase"
NEW_PASSWORDS = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


def signed_in_as(client):
    return get_user(client).username or None


def signs_in(client, login, password):
    """The username of the account that opens, if one does."""
    client.logout()
    client.post("/accounts/login/", {"login": login, "password": password})
    return signed_in_as(client)


def join(client, username, email, password):
    client.logout()
    form = {"username": username, "email": email, "password1": password}
    answer = client.post("/accounts/signup/", form, follow=True)
    assert answer.redirect_chain, answer.context["form"].errors
    return answer


def ask_for_reset(client, email):
    return client.post("/accounts/password/reset/", {"email": email}, follow=True)


def link_in(message):
    return re.search(r"http\S+", message.body)[0]
