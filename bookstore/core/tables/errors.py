from bookstore.core.errors import Refusal


class Ambiguous(Refusal):
    """A value that could be misread. It stops the whole file, since its column is in doubt."""

    def at(self, line: int) -> Refusal:
        return Refusal(f"Line {line}: {self} Nothing was imported.")
