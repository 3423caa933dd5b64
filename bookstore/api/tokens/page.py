from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bookstore.api.credentials import NAME_LENGTH, create_token, live_tokens, revoke
from bookstore.core.errors import Refusal
from bookstore.readers.accounts import reader_of


class TokenForm(forms.Form):
    name = forms.CharField(label="Which app is it for?", max_length=NAME_LENGTH)
    feedback = forms.BooleanField(label="Let it change my ratings and lists", required=False)


@login_required
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    reader = reader_of(cast(User, request.user))
    form = TokenForm(request.POST if request.method == "POST" else None)
    secret = None
    if form.is_valid():
        try:
            form_id = request.POST.get("csrfmiddlewaretoken", "")
            token, secret = create_token(reader=reader, form_id=form_id, **form.cleaned_data)
            if token.revoked_at:
                return redirect("api_tokens")
            form = TokenForm()
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"form": form, "secret": secret, "tokens": live_tokens(reader)}
    return render(request, "api/tokens.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    if revoke(credentials=live_tokens(reader_of(cast(User, request.user))).filter(pk=token_id)):
        messages.success(request, "The token is revoked. Its app is signed out.")
    return redirect("api_tokens")


urlpatterns = [
    path("", tokens, name="api_tokens"),
    path("<int:token_id>/revoke/", revoke_token, name="revoke_api_token"),
]
