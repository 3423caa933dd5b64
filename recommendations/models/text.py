from django.db import models


class TextVector(models.Model):
    """What the text model made of a book's text. It is a cache: a missing row is made again."""

    # No foreign key, so that merging or deleting books never waits for a batch of these.
    book_id = models.BigIntegerField(primary_key=True)
    book_updated_at = models.DateTimeField(help_text="When the book last had this text.")
    text_model = models.CharField(max_length=500)
    digest = models.CharField(max_length=32, db_index=True, help_text="Of the model and the text.")
    made_at = models.DateTimeField(db_index=True)
    vector = models.BinaryField(help_text="Signed bytes. Empty if the model cannot read the text.")

    def __str__(self) -> str:
        return f"text vector of book {self.book_id}"
