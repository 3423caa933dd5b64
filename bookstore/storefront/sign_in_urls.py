"""allauth's pages, and the two of them that the shop does its own way."""

from django.urls import include, path

from bookstore.storefront.views import account

urlpatterns = [
    path("email/", account.email),
    path("password/reset/", account.password_reset),
    path("", include("allauth.urls")),
]
