from django.contrib.sitemaps import views as sitemap_views
from django.urls import path, register_converter
from django.urls.converters import IntConverter, StringConverter

from bookstore.storefront.sitemaps import SECTIONS
from bookstore.storefront.views import (
    account,
    books,
    crawlers,
    downloads,
    finding,
    letters,
    library,
    library_review,
    my_taste,
    names,
    welcome,
)
from bookstore.storefront.views.discover import discover
from bookstore.storefront.views.engagement import engagement
from bookstore.storefront.views.home import home
from bookstore.storefront.views.my_books import my_books, not_for_me
from bookstore.storefront.views.opinions import save_opinion
from bookstore.storefront.views.shelves import see_all


class WordsConverter(StringConverter):
    """A slug in any alphabet."""

    regex = r"[-\w]+"


class KeyConverter(IntConverter):
    """A number that a database key can hold."""

    regex = "[0-9]{1,18}"


register_converter(WordsConverter, "words")
register_converter(KeyConverter, "key")

app_name = "storefront"
urlpatterns = [
    path("", home, name="home"),
    path("books/<key:book_id>/<str:slug>/", books.book_page, name="book"),
    path("books/<key:book_id>/", books.book_page),
    path("discover/", discover, name="discover"),
    path("opinions/", save_opinion, name="opinions"),
    path("engagement/", engagement, name="engagement"),
    path("shelves/<slug:name>/", see_all, name="shelf"),
    path("authors/<key:author_id>/<str:slug>/", names.author_page, name="author"),
    path("authors/<key:author_id>/", names.author_page),
    path("series/<key:series_id>/<str:slug>/", names.series_page, name="series"),
    path("series/<key:series_id>/", names.series_page),
    path("genres/", names.genre_index, name="genres"),
    path("genres/<words:slug>/", names.genre_page, name="genre"),
    path("welcome/", welcome.welcome, name="welcome"),
    path("welcome/books/", welcome.welcome_books, name="welcome_books"),
    path("welcome/progress/", welcome.welcome_progress, name="welcome_progress"),
    path("my/books/", my_books, name="my_books"),
    path("my/books/<slug:name>/", my_books, name="my_list"),
    path("my/not-for-me/", not_for_me, name="not_for_me"),
    path("my/taste/", my_taste.my_taste, name="my_taste"),
    path("my/mutes/genres/<key:subject_id>/", my_taste.mute, {"kind": "genre"}, "mute_genre"),
    path("my/mutes/authors/<key:subject_id>/", my_taste.mute, {"kind": "author"}, "mute_author"),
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
    path("robots.txt", crawlers.robots),
    path("favicon.ico", crawlers.favicon),
    path(
        "sitemap.xml",
        sitemap_views.index,
        {"sitemaps": SECTIONS, "sitemap_url_name": "storefront:sitemap"},
    ),
    path("sitemap-<slug:section>.xml", sitemap_views.sitemap, {"sitemaps": SECTIONS}, "sitemap"),
]
