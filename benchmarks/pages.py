"""The storefront's pages, over many different readers and books."""

from typing import Any

from benchmarks.harness import Bench
from bookstore.catalog.models import Author
from bookstore.storefront.addresses import author_path
from bookstore.storefront.genres import largest_genres

READERS = 50
BOOKS = 500


def run(bench: Bench) -> None:
    readers, books = bench.signed_in(READERS), bench.books(BOOKS)
    authors = Author.objects.filter(books__in=books)

    def rating(number: int) -> dict[str, Any]:
        change = f"{bench.random.choice(books).pk}:stars:{bench.random.randint(1, 10) / 2:g}"
        caller = readers[number % READERS]
        return caller.post_form("/opinions/", {"change": change}, Accept="application/json")

    def home_after_rating(number: int) -> dict[str, Any]:
        bench.answer(rating(number))
        return readers[number % READERS].get("/")

    def signed_in(name: str, paths: list[str]) -> None:
        if paths:
            bench.request(name, lambda n: readers[n % READERS].get(paths[n % len(paths)]))

    book_pages = [book.get_absolute_url() for book in books]
    bench.request("signed-in home page, right after a rating", home_after_rating)
    bench.request("a visitor's home page", lambda _: bench.visitor.get("/"))
    signed_in("book page, signed in", book_pages)
    bench.request("book page, for a visitor", lambda n: bench.visitor.get(book_pages[n % BOOKS]))
    bench.request("rating from a card", rating)
    signed_in("see all of For you", ["/shelves/for-you/"])
    signed_in("genre page", [genre.url for genre in largest_genres(10)])
    signed_in("author page", [author_path(author.pk, author.slug) for author in authors])
    signed_in("My books", ["/my/books/"])
    signed_in("My taste", ["/my/taste/"])
    bench.request("a page of the sitemap", lambda _: bench.visitor.get("/sitemap-books.xml"))
