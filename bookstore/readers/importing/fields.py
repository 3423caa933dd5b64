"""The columns of a file of ratings, sales or loans, and the other headings that they go by."""

from bookstore.catalog.importing.fields import BOOK_ID, GOODREADS_ID, ISBN, SKU
from bookstore.core.tables.columns import field

USER_ID = field(
    "user_id",
    "Reader or customer",
    "reader id, customer id, customer number, customer no, customer code, customer ref, "
    "cust id, cust no, member id, member number, member no, patron id, patron barcode, "
    "borrower id, borrower number, account id, account number, account no, client id, "
    "loyalty number, library card, user, username, reader, customer, member, patron, borrower, "
    "account, client, patron number, kundennummer, kunde",
)
EMAIL = field(
    "email",
    "E-mail address",
    "customer email, email address, customer email address, billing email, buyer email, "
    "member email, patron email",
)

ACTIVITY_FIELDS = [
    USER_ID,
    EMAIL,
    field(
        "receipt",
        "Receipt",
        "receipt id, receipt number, receipt no, transaction id, transaction number, "
        "transaction no, order id, order number, order no, invoice id, invoice number, invoice no, "
        "sale id, sale number, sale no, basket id, ticket number, txn id, transaction, order, "
        "invoice, basket, ticket, txn, bon, bon nr, bonnummer, beleg",
    ),
    BOOK_ID._replace(aliases=[*BOOK_ID.aliases, "item id", "product id", "book"]),
    ISBN,
    SKU,
    GOODREADS_ID,
    field(
        "rating",
        "Rating",
        "book rating, user rating, my rating, star rating, stars, score, ratings",
    ),
    field(
        "date",
        "Date",
        "date time, timestamp, rated at, rated on, date rated, rating date, sale date, "
        "date sold, sold at, sold on, transaction date, order date, purchase date, "
        "date of sale, invoice date, "
        "receipt date, loan date, issue date, date issued, checkout date, checked out, borrowed, "
        "occurred at, created at, date read, datum, day, when",
    ),
    field("time", "Time of day", "sale time, transaction time"),
    field(
        "quantity",
        "Quantity",
        "qty, quantity sold, qty sold, net quantity, lineitem quantity, item quantity, units, "
        "units sold, copies, menge, anzahl, quantite, qte, cantidad, aantal",
    ),
    field(
        "kind",
        "Sale, refund or loan",
        "transaction type, trans type, txn type, sale type, line type, event type, event, action, "
        "type",
    ),
    field("status", "Status, if void or cancelled", "financial status, order status, sale status"),
    field(
        "amount",
        "Amount, negative for a refund",
        "line total, net sales, gross sales, net amount, sales value, value, total, "
        "betrag, montant, importe",
    ),
    field(
        "price",
        "Price of one copy",
        "price paid, unit price, item price, selling price, sale price, einzelpreis, preis",
    ),
    field("recommendation_id", "Recommendation id"),
    field(
        "title",
        "Item’s name",
        "book title, item name, product name, item description, item, product, description",
    ),
]
