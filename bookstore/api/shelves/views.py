from collections.abc import Callable
from urllib.parse import quote

from rest_framework.response import Response

from bookstore.api.access.callers import ANYONE, SEE_SHELVES, CallerKind
from bookstore.api.catalogue.references import visible_book
from bookstore.api.protocol.cursors import CursorQuery, next_address, position, site_address
from bookstore.api.protocol.endpoints import Endpoint, operation
from bookstore.api.protocol.json import JSON
from bookstore.api.readers.endpoint import ReaderEndpoint
from bookstore.api.shelves import options
from bookstore.api.shelves.answers import BasketShelf, Shelf, ShelfList, shelf_answers
from bookstore.api.shelves.kept import kept_answer
from bookstore.api.shelves.options import shelf_named
from bookstore.readers.recommendation_ids import lasting_id, new_id
from recommendations.engagement import Event, report
from recommendations.engine.wish import NO_WISH
from recommendations.shelves import STRATEGY_KINDS, ShelfKey, ShelfKind, Shelves, Viewer

PUBLIC_FOR_SECONDS = 60


class ShelfEndpoint(Endpoint):
    def shelf(self, viewer: Viewer, key: ShelfKey, asked: JSON) -> JSON:
        return self.given_out(self.one_shelf(viewer, key, asked), asked)

    def one_shelf(self, viewer: Viewer, key: ShelfKey, asked: JSON) -> JSON:
        """The cursor lists the books given so far, so none comes again whatever changes."""
        shown = position(self, [])
        shelves = Shelves(viewer, asked["filters"], asked["exclude"], asked.get("wish", NO_WISH))
        shelf = shelves.get(key, asked["limit"], shown=shown)
        shown += [item.book.id for item in shelf.items]
        more = len(shelf.items) == asked["limit"] and len(shown) < options.MOST_BOOKS
        [answer] = shelf_answers(self.request, [shelf])
        return answer | {"next": next_address(self, shown) if more else None}

    def home(self, viewer: Viewer) -> JSON:
        shelves = Shelves(viewer, self.query["filters"], self.query["exclude"])
        limit = self.query["limit"]
        rows = shelves.home(limit, STRATEGY_KINDS[self.query["strategy"]])
        answers = shelf_answers(self.request, rows)
        for answer, row in zip(answers, rows, strict=True):
            shown = [item.book.id for item in row.items]
            path = f"{self.request.path}{row.key}/"
            answer["next"] = (
                next_address(self, shown, path, without="strategy") if len(shown) == limit else None
            )
        return {"shelves": answers}

    def given_out(self, answer: JSON, asked: JSON, counted_as: str = "") -> JSON:
        """Gives each shelf its id, and counts a first page as a view unless the caller will."""
        is_view = asked["count_view"] and "cursor" not in self.query
        for shelf in answer.get("shelves", [answer]):
            make_id = new_id if asked["count_view"] else lasting_id
            name = counted_as or shelf["shelf"]
            shelf["recommendation_id"] = make_id(name)
            if is_view and shelf["results"] and self.request.method != "HEAD":
                report(ShelfKey.parse(name), Event.SHOWN)
        return answer


class PublicShelfEndpoint(ShelfEndpoint):
    """Answers everyone alike, except a reader who comes with a signature."""

    etag = ""

    def public(self, make: Callable[[Viewer], JSON]) -> JSON:
        if self.caller.kind is CallerKind.SIGNATURE:
            reader = self.caller.reader
            answer = make(Viewer.of_reader(reader) if reader else Viewer.visitor())
        else:
            query = self.request.META.get("QUERY_STRING", "")
            address = f"{site_address(self.request)}{quote(self.request.path)}?{query}"
            answer, self.etag = kept_answer(address, lambda: make(Viewer.visitor()))
        return self.given_out(answer, self.query)

    def allow_caching(self, response: Response) -> bool:
        if self.etag:
            response["ETag"], response["Vary"] = self.etag, "Authorization"
            # The answer to a signed-in browser may carry a cookie.
            who = "private" if self.caller.kind is CallerKind.SESSION else "public"
            response["Cache-Control"] = f"{who}, max-age={PUBLIC_FOR_SECONDS}"
        return bool(self.etag)


class ShopShelves(PublicShelfEndpoint):
    @operation("Get the shop's shelves", ANYONE, ShelfList, options.HomeQuery, etag=True)
    def get(self) -> JSON:
        """The staff, popular, trending and new shelves, with no book on two of them."""
        return self.public(self.home)


class ShopShelf(PublicShelfEndpoint):
    @operation(
        "Get one of the shop's shelves",
        ANYONE,
        Shelf,
        options.NamedShelfQuery,
        etag=True,
        light=True,
    )
    def get(self, shelf: str) -> JSON:
        """`popular`, `trending`, `new`, or the slug of a staff shelf."""
        key = shelf_named(shelf, self.query["strategy"])
        return self.public(lambda viewer: self.one_shelf(viewer, key, self.query))


class SimilarBooks(PublicShelfEndpoint):
    @operation(
        "Get the books most like one", ANYONE, Shelf, options.SimilarQuery, etag=True, light=True
    )
    def get(self, book_id: str) -> JSON:
        def make(viewer: Viewer) -> JSON:
            kind = options.SIMILAR_STRATEGIES[self.query["strategy"]]
            return self.one_shelf(viewer, ShelfKey(kind, visible_book(book_id).id), self.query)

        return self.public(make)


class ForBasket(ShelfEndpoint):
    @operation(
        "Recommend for a basket or ratings", ANYONE, BasketShelf, CursorQuery, options.Basket
    )
    def post(self) -> JSON:
        """Nothing given is stored. For another page, post the same body to `next`.

        With a signature, that reader's age and mutes hold, and their own books are left out.
        """
        asked, key = self.body, ShelfKey.of_strategy(self.body["strategy"])
        viewer = Viewer.of_basket(asked["stars_by_book"])
        if self.caller.kind is CallerKind.SIGNATURE and self.caller.reader:
            customer = Viewer.of_reader(self.caller.reader)
            viewer = customer.with_taste_of(viewer)
            asked = asked | {"exclude": [*asked["exclude"], *customer.own_books]}
        answer = self.one_shelf(viewer, key, asked) | {"unknown": asked["unknown"]}
        return self.given_out(answer, asked, ShelfKind.FOR_BASKET if "basket" in asked else "")


class Recommendations(ReaderEndpoint, ShelfEndpoint):
    @operation("Recommend books", SEE_SHELVES, Shelf, options.ShelfQuery)
    def get(self) -> JSON:
        return self.shelf(self.viewer(), ShelfKey.of_strategy(self.query["strategy"]), self.query)


class ReaderShelves(ReaderEndpoint, ShelfEndpoint):
    @operation("Get the shelves of the home page", SEE_SHELVES, ShelfList, options.HomeQuery)
    def get(self) -> JSON:
        return self.given_out(self.home(self.viewer()), self.query)


class ReaderShelf(ReaderEndpoint, ShelfEndpoint):
    @operation("Get one shelf of the home page", SEE_SHELVES, Shelf, options.NamedShelfQuery)
    def get(self, shelf: str) -> JSON:
        return self.shelf(self.viewer(), shelf_named(shelf, self.query["strategy"]), self.query)
