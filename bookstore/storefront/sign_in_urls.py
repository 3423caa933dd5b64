"""allauth's pages, and those of them that the shop does its own way."""

from django.urls import include, path

from bookstore.storefront.views import account

urlpatterns = [
    path("email/", account.email),
    path("email/send-link/", account.send_link_again, name="account_send_link"),
    path("password/reset/", account.password_reset),
    path("", include("allauth.urls")),
]
