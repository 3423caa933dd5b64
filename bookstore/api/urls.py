from django.urls import URLPattern, path, re_path, register_converter
from django.urls.converters import PathConverter

from bookstore.api.access.callers import BACK_ENDS, READERS, SIGNED, CallerKind
from bookstore.api.catalogue import books, names
from bookstore.api.protocol import reference
from bookstore.api.protocol.problems import no_such_endpoint
from bookstore.api.readers import book_views, bulk, not_for_me, opinions, profile, taste
from bookstore.api.shelves import clicks, discover
from bookstore.api.shelves import views as shelves
from bookstore.api.tokens import views as tokens


class ExternalId(PathConverter):
    """May hold slashes, since a server decodes %2F before Django sees the address."""

    regex = ".+?"


register_converter(ExternalId, "id")

# The addresses that end in a name are tried first, since a name can be any word, even "taste".
_OF_A_READER = {
    "ratings/<id:book_id>/": opinions.OneRating,
    "statuses/<id:book_id>/": opinions.OneStatus,
    "not-for-me/<id:book_id>/": not_for_me.OneMark,
    "shelves/<str:shelf>/": shelves.ReaderShelf,
    "recommendations/": shelves.Recommendations,
    "ratings/": opinions.Ratings,
    "statuses/": opinions.Statuses,
    "not-for-me/": not_for_me.Marks,
    "shelves/": shelves.ReaderShelves,
    "predictions/": taste.Predictions,
    "views/": book_views.BookViews,
    "taste/": taste.Taste,
}
_READER = "readers/<id:external_id>/"


def _under(prefix: str, callers: frozenset[CallerKind]) -> list[URLPattern]:
    return [
        path(prefix + rest, view.as_view(callers=callers)) for rest, view in _OF_A_READER.items()
    ]


app_name = "api"
urlpatterns = [
    path("books/", books.Books.as_view()),
    path("books/<id:book_id>/similar/", shelves.SimilarBooks.as_view()),
    path("books/<id:book_id>/", books.OneBook.as_view()),
    path("shelves/", shelves.ShopShelves.as_view()),
    path("shelves/<str:shelf>/", shelves.ShopShelf.as_view()),
    path("discover/", discover.Discover.as_view()),
    path("recommendations/", shelves.ForBasket.as_view()),
    *_under(_READER, BACK_ENDS),
    path(f"{_READER}similar/", taste.SimilarReaders.as_view()),
    path(_READER, profile.OneReader.as_view(callers=BACK_ENDS)),
    *_under("me/", READERS | SIGNED),
    path("me/", profile.OwnProfile.as_view(callers=READERS)),
    path("me/tokens/", tokens.Tokens.as_view()),
    path("me/tokens/<int:token_id>/", tokens.OneToken.as_view()),
    path("clicks/", clicks.Clicks.as_view()),
    path("bulk/books/", books.BulkBooks.as_view()),
    path("bulk/ratings/", bulk.BulkRatings.as_view()),
    path("bulk/statuses/", bulk.BulkStatuses.as_view()),
    path("bulk/sales/", bulk.BulkSales.as_view()),
    path("genres/", names.Genres.as_view()),
    path("authors/", names.Authors.as_view()),
    path("authors/<int:author_id>/", names.OneAuthor.as_view()),
    path("series/", names.AllSeries.as_view()),
    path("series/<int:series_id>/", names.OneSeries.as_view()),
    path("schema/", reference.schema, name="schema"),
    path("docs/", reference.docs, name="docs"),
    re_path("", no_such_endpoint),
]
