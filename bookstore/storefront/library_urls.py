"""Search, browse, bringing a library, and the account."""

from django.urls import path

from bookstore.storefront.views import account, downloads, finding, letters, library, library_review

urlpatterns = [
    path("search/", finding.search, name="search"),
    path("search/suggestions/", finding.suggestions, name="suggestions"),
    path("browse/", finding.browse, name="browse"),
    path("import/", library.library_import, name="library_import"),
    path("import/progress/", library.progress, name="library_progress"),
    path("import/review/", library_review.review, name="library_review"),
    path("import/forget/", library.forget, name="library_forget"),
    path("account/", account.account, name="account"),
    path("account/my-books.csv", downloads.books, name="download_books"),
    path("account/my-details.json", downloads.details, name="download_details"),
    path("account/history/", account.history, name="account_history"),
    path("account/letter/", letters.choose, name="letter"),
    path("letter/book/<str:token>/", letters.open_book, name="letter_book"),
    path("letter/stop/<str:token>/", letters.stop, name="letter_stop"),
    path("account/delete/", account.delete, name="account_delete"),
]
