"""A book as search engines and link previews read it."""

from typing import Any

from django.http import HttpRequest
from jinja2.utils import htmlsafe_json_dumps

from bookstore.catalog.cards import BookCard
from bookstore.catalog.descriptions import plain_text
from bookstore.catalog.models import Edition
from bookstore.core.context import current_shop
from bookstore.storefront.addresses import public_address
from bookstore.storefront.book_details import BookDetails

SUMMARY_LENGTH = 200


def summary_of(description: str) -> str:
    text = plain_text(description)
    if len(text) <= SUMMARY_LENGTH:
        return text
    return text[:SUMMARY_LENGTH].rsplit(" ", 1)[0].rstrip(",;:.") + "…"


def book_metadata(request: HttpRequest, book: BookCard, details: BookDetails) -> dict[str, str]:
    url = public_address(request, book.url)
    image = public_address(request, book.cover) if book.cover else ""
    summary = summary_of(details.description)
    editions = [offer.edition for offer in details.offers if offer.edition]
    isbn = next((edition.isbn for edition in editions if edition.isbn), "")
    schema = _thing(
        "Book",
        name=book.title,
        url=url,
        image=image,
        description=summary,
        isbn=isbn,
        **{
            # Schema.org has these roles under the same names, and no narrator of a book.
            role: [
                _thing("Person", name=each.name)
                for each in details.contributors
                if each.role == role
            ]
            for role in ("author", "editor", "illustrator", "translator", "contributor")
        },
        genre=[genre.name for genre in details.genres],
        inLanguage=details.language,
        numberOfPages=details.pages,
        datePublished=f"{book.year:04}" if book.year and book.year > 0 else None,
        isPartOf=details.series and _thing("BookSeries", name=details.series.name),
        aggregateRating=book.average_stars
        and _thing(
            "AggregateRating",
            ratingValue=round(book.average_stars, 2),
            ratingCount=book.rating_count,
            bestRating=5,
            worstRating=0.5,
        ),
        workExample=[_edition(edition) for edition in editions],
    )
    script = htmlsafe_json_dumps({"@context": "https://schema.org", **schema})
    return {"url": url, "image": image, "summary": summary, "isbn": isbn, "json": script}


def _edition(edition: Edition) -> dict[str, Any]:
    offer = _thing(
        "Offer",
        price=str(edition.price),
        priceCurrency=current_shop().currency,
        availability=f"https://schema.org/{'InStock' if edition.in_stock else 'OutOfStock'}",
    )
    return _thing(
        "Book",
        isbn=edition.isbn,
        bookEdition=edition.format,
        numberOfPages=edition.pages,
        publisher=edition.publisher and _thing("Organization", name=edition.publisher),
        offers=edition.price is not None and offer,
    )


def _thing(kind: str, **properties: object) -> dict[str, Any]:
    return {"@type": kind, **{name: value for name, value in properties.items() if value}}
