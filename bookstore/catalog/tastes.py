"""Which of the people on a book a reader can be said to like."""

from collections import defaultdict

from django.db.models import QuerySet

from bookstore.catalog.models import Author, Book, Credit
from bookstore.catalog.people import PLACEHOLDERS
from bookstore.catalog.roles import Role


def authors_to_recommend_by(books: QuerySet[Book]) -> dict[int, list[int]]:
    """Each book's authors, or else its editors, in order. "Anonymous" and "Various" are nobody.

    Many files list illustrators and translators after the author without saying so. A later name
    therefore counts only if it comes first on some book, or if this book's other roles are given.
    """
    nobodies = set(Author.objects.filter(key__in=PLACEHOLDERS).values_list("pk", flat=True))
    credits = Credit.objects.filter(role__in=[Role.AUTHOR, Role.EDITOR])
    theirs = credits.filter(book__in=books)
    by_role: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for book, author, role in theirs.values_list("book_id", "author_id", "role"):
        by_role[role][book].append(author)
    named = by_role[Role.AUTHOR]
    for book, editors in by_role[Role.EDITOR].items():
        if nobodies.issuperset(named[book]):
            named[book] = editors
    firsts = {authors[0] for authors in named.values()}
    elsewhere = credits.filter(
        position=0, author__in=theirs.filter(position__gt=0).values("author")
    )
    firsts.update(elsewhere.order_by().values_list("author_id", flat=True).distinct())
    with_roles = Credit.objects.filter(book__in=books).exclude(role=Role.AUTHOR)
    told = set(with_roles.values_list("book_id", flat=True))
    return {
        book: [pk for pk in authors if pk not in nobodies and (book in told or pk in firsts)]
        for book, authors in named.items()
    }
