"""A reader's own account."""

from allauth.account import views as allauth_views
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from bookstore.letters.subscriptions import Frequency, frequency_of, missing_settings
from bookstore.readers.accounts import delete_reader, reader_of
from bookstore.readers.addresses import (
    address_to_confirm,
    set_address,
    unconfirmed_address,
    verified_address,
)
from bookstore.readers.history import has_opted_out
from bookstore.readers.profiles import update_profile
from bookstore.readers.unlinking import opt_out
from bookstore.storefront.account_forms import EmailForm, PasswordCheckForm, ProfileForm


class SignedInRequest(HttpRequest):
    user: User


@login_required
def account(request: SignedInRequest) -> HttpResponse:
    reader = reader_of(request.user)
    saved = {"birth_year": reader.birth_year, "region": reader.region}
    form = ProfileForm(request.POST or None, initial=saved)
    if form.is_valid():
        update_profile(reader=reader, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("storefront:account")
    context: dict[str, object] = {"form": form, "opted_out": has_opted_out(reader)}
    if settings.EMAIL_URL:
        context["unconfirmed"] = unconfirmed_address(request.user)
    if not missing_settings():
        context["letter"] = {
            "address": verified_address(request.user),
            "choices": Frequency.choices,
            "chosen": frequency_of(reader),
        }
    return render(request, "storefront/account/account.html", context)


@login_required
def email(request: SignedInRequest) -> HttpResponse:
    form = EmailForm(request.POST or None, user=request.user)
    if not form.is_valid():
        context = {"form": form, "sends_mail": bool(settings.EMAIL_URL)}
        return render(request, "storefront/account/email.html", context)
    if settings.EMAIL_URL:
        _send_link(request, form.cleaned_data["email"])
    else:
        set_address(user=request.user, email=form.cleaned_data["email"])
        messages.success(request, f"Your e-mail address is now {request.user.email}.")
    return redirect("storefront:account")


@login_required
@require_POST
def send_link_again(request: SignedInRequest) -> HttpResponse:
    if settings.EMAIL_URL and (address := unconfirmed_address(request.user)):
        _send_link(request, address)
    return redirect("storefront:account")


def _send_link(request: SignedInRequest, email: str) -> None:
    if not ratelimit.consume(request, action="send_link"):
        messages.warning(request, "We have sent you several links. Try again in an hour.")
    elif (address := address_to_confirm(user=request.user, email=email)).verified:
        messages.success(request, f"Your e-mail address stays {email}.")
    else:
        address.send_confirmation(request)
        messages.success(
            request, f"We have sent a link to {email}. Open it to confirm the address."
        )


@login_required
def history(request: SignedInRequest) -> HttpResponse:
    reader = reader_of(request.user)
    form = PasswordCheckForm(request.POST or None, user=request.user)
    if form.is_valid():
        opt_out(reader=reader)
        messages.success(request, "We no longer keep a history of what you buy or borrow.")
    if has_opted_out(reader):
        return redirect("storefront:account")
    context = {"form": form, "count": reader.sales.count()}
    return render(request, "storefront/account/history.html", context)


def password_reset(request: HttpRequest) -> HttpResponse:
    if settings.EMAIL_URL:
        return allauth_views.password_reset(request)
    return render(request, "storefront/account/ask_staff.html")


@login_required
def delete(request: SignedInRequest) -> HttpResponse:
    user = request.user
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk)
    runs_the_shop = user.is_superuser and not others.exists()
    form = PasswordCheckForm(request.POST or None, user=user)
    if not runs_the_shop and form.is_valid():
        delete_reader(reader=reader_of(user))
        auth.logout(request)
        messages.success(request, "Your account and everything in it have been deleted.")
        response = redirect("/")
        # Some of them remember which books were opened.
        for name in request.COOKIES.keys() - {"messages"}:
            response.delete_cookie(name)
        return response
    context = {"form": form, "runs_the_shop": runs_the_shop}
    return render(request, "storefront/account/delete.html", context)
