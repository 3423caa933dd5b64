"""Search, browse, bringing a library, and the account."""

from django.urls import path

from bookstore.storefront.views import account, finding

urlpatterns = [
    path("search/", finding.search, name="search"),
    path("search/suggestions/", finding.suggestions, name="suggestions"),
    path("browse/", finding.browse, name="browse"),
    path("account/", account.account, name="account"),
    path("account/delete/", account.delete, name="account_delete"),
]
