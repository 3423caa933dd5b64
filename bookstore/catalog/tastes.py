"""Which of the people on a book a reader can be said to like."""

from collections import defaultdict

from django.db.models import QuerySet

from bookstore.catalog.models import Author, Book, Credit
from bookstore.catalog.people import PLACEHOLDERS
from bookstore.catalog.roles import Role


def authors_to_recommend_by(books: QuerySet[Book]) -> dict[int, list[int]]:
    """Each book's authors, or else its editors, in order. "Anonymous" and "Various" are nobody.

    Many files list illustrators and translators after the author without saying so. A later name
    therefore counts only if it comes first on some book.
    """
    credits = Credit.objects.filter(book__in=books, role__in=[Role.AUTHOR, Role.EDITOR])
    by_role: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for book, author, role in credits.values_list("book_id", "author_id", "role"):
        by_role[role][book].append(author)
    named = by_role[Role.EDITOR] | by_role[Role.AUTHOR]
    theirs = Credit.objects.filter(author__in=credits.values("author")).order_by()
    firsts = theirs.filter(position=0, role__in=[Role.AUTHOR, Role.EDITOR])
    leaders = {authors[0] for authors in named.values()}
    leaders.update(firsts.values_list("author_id", flat=True).distinct())
    nobodies = Author.objects.filter(key__in=PLACEHOLDERS).values_list("pk", flat=True)
    leaders.difference_update(nobodies)
    return {book: [pk for pk in authors if pk in leaders] for book, authors in named.items()}
