from rest_framework.exceptions import ValidationError

from bookstore.api.access.authentication import reader_called
from bookstore.api.protocol.endpoints import Endpoint
from bookstore.api.protocol.inputs import Text
from bookstore.readers.bulk.participants import id_problem
from bookstore.readers.emails import id_meant
from bookstore.readers.models import Reader, Source
from recommendations.shelves import Viewer

_EXTERNAL_ID = Text()


class ReaderEndpoint(Endpoint):
    """Acts for the calling reader under /me/, and for the reader in the address under /readers/."""

    @property
    def source(self) -> Source:
        return Source.APP if self.caller.reader else Source.BACK_END

    @property
    def external_id(self) -> str:
        """Read as an id in a body or a file is, so that all of them name the same reader."""
        try:
            external_id = _EXTERNAL_ID.run_validation(self.kwargs["external_id"])
        except ValidationError as error:
            raise ValidationError({"external_id": error.detail}) from None
        if problem := id_problem(external_id, "reader's id"):
            raise ValidationError({"external_id": problem})
        return id_meant(external_id)

    def reader_if_known(self) -> Reader | None:
        """A customer who has done nothing yet is no error: they get a newcomer's answers."""
        if "external_id" in self.kwargs:
            return reader_called(self.external_id)
        return self.caller.reader

    def viewer(self) -> Viewer:
        reader = self.reader_if_known()
        return Viewer.of_reader(reader) if reader else Viewer.visitor()

    def reader_to_write(self) -> Reader:
        return (
            self.reader_if_known() or Reader.objects.get_or_create(external_id=self.external_id)[0]
        )
