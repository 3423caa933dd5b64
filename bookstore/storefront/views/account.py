"""A reader's own account."""

from allauth.account import views as allauth_views
from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bookstore.readers.accounts import delete_reader, reader_of
from bookstore.readers.addresses import take_address
from bookstore.readers.profiles import update_profile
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
    return render(request, "storefront/account/account.html", {"form": form})


@login_required
def email(request: SignedInRequest) -> HttpResponse:
    form = EmailForm(request.POST or None, user=request.user)
    if form.is_valid():
        former = request.user.email
        take_address(user=request.user, email=form.cleaned_data["email"])
        if former and former != request.user.email:
            get_adapter().send_notification_mail(
                "account/email/email_changed",
                request.user,
                {"from_email": former, "to_email": request.user.email},
                email=former,
            )
        messages.success(request, f"Your e-mail address is now {request.user.email}.")
        return redirect("storefront:account")
    return render(request, "storefront/account/email.html", {"form": form})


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
