"""The catalogue as each process keeps it in memory, for search and browse.

Answering from arrays gives the same results on every database, in a time that hardly depends on
the number of books. The database stays the only truth: the index follows its revisions.
"""

from bookstore.catalog.index.current import Index, current_index

__all__ = ["Index", "current_index"]
