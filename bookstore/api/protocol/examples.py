"""The body that the reference offers for each input, by the name of its serializer.

Left to itself, the page fills in every field, so trying a PATCH would rename a book "string" and
hide it.
"""

from bookstore.api.protocol.json import JSON

_ROW = {"reader": "example-reader", "book_id": "hobbit"}
_BOOK = {"book_id": "example-book", "title": "An Example", "sku": "EXAMPLE-PB", "price": "8.99"}

EXAMPLES: dict[str, JSON] = {
    "Basket": {"basket": ["hobbit"], "limit": 5},
    "BookChange": {"price": "8.99"},
    "BookRow": _BOOK,
    "BookRowBatch": {"rows": [_BOOK]},
    "Click": {"recommendation_id": "Copy it from a shelf", "book_id": "hobbit"},
    "ProfileChange": {"favourite_genres": ["fantasy"]},
    "RatingInput": {"stars": 4.5},
    "RatingRowBatch": {"rows": [_ROW | {"stars": 4.5}]},
    "SaleOrLoanBatch": {"rows": [_ROW | {"occurred_at": "2025-03-01T10:15:00Z"}]},
    "StatusInput": {"status": "want"},
    "StatusRowBatch": {"rows": [_ROW | {"status": "want"}]},
    "TokenInput": {"name": "Phone"},
    "ViewInput": {"book_id": "hobbit"},
}
