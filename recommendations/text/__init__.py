"""The text model, and the vectors that it makes of books' titles and descriptions."""
