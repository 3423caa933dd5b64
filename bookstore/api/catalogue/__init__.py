"""Books, genres, authors and series."""
