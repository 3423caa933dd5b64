from django.db import transaction
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError

from bookstore.api.access.callers import GIVE_FEEDBACK, MANAGE_READERS, SEE_HISTORY
from bookstore.api.catalogue.references import GenreSlug
from bookstore.api.protocol.endpoints import operation
from bookstore.api.protocol.inputs import Input, Many, Text, Whole
from bookstore.api.protocol.json import JSON
from bookstore.api.readers.endpoint import ReaderEndpoint
from bookstore.core.bulk import lock_topic
from bookstore.core.errors import Refusal
from bookstore.readers.accounts import delete_reader
from bookstore.readers.history import has_opted_out
from bookstore.readers.models import Reader
from bookstore.readers.preferences import choose_genres, chosen_genres
from bookstore.readers.profiles import update_profile
from bookstore.readers.unlinking import opt_out


class ProfileChange(Input):
    birth_year = Whole(1, 9999, required=False, allow_null=True)
    region = Text(required=False, allow_blank=True)
    favourite_genres = Many(GenreSlug(), 50, required=False, help_text="Replaces the list.")
    keep_history = serializers.BooleanField(
        required=False,
        help_text="False unlinks their sales and loans, past and future. It cannot be undone.",
    )


class DeletionQuery(Input):
    with_account = serializers.BooleanField(
        default=False, help_text="Needed if the reader can sign in to the site."
    )


class Profile(serializers.Serializer):
    external_id = serializers.CharField()
    birth_year = serializers.IntegerField(allow_null=True)
    region = serializers.CharField(allow_blank=True)
    favourite_genres = serializers.ListField(child=serializers.CharField())
    keep_history = serializers.BooleanField(help_text="False if they have opted out.")


class OwnProfile(ReaderEndpoint):
    def existing_reader(self) -> Reader:
        if reader := self.reader_if_known():
            return reader
        raise NotFound(f"No reader has the id “{self.external_id}”.")

    @operation("Get the profile", SEE_HISTORY, Profile)
    def get(self) -> JSON:
        return _profile(self.existing_reader())

    @operation("Change the profile", GIVE_FEEDBACK, Profile, body=ProfileChange)
    @transaction.atomic
    def patch(self) -> JSON:
        """Genres give a newcomer personal shelves. Age and region add their group's favourites."""
        keep_history = self.body.pop("keep_history", None)
        if keep_history is False:
            lock_topic("sales")  # Before any reader is locked.
        reader = self.reader_to_write()
        if keep_history is False:
            opt_out(reader=reader)
        elif keep_history and has_opted_out(reader):
            raise ValidationError({"keep_history": "This reader has opted out, which is for good."})
        if (genre_ids := self.body.pop("favourite_genres", None)) is not None:
            choose_genres(reader=reader, genre_ids=genre_ids)
        values: JSON = {"birth_year": reader.birth_year, "region": reader.region} | self.body
        try:
            update_profile(reader=reader, **values)
        except Refusal as refusal:
            raise ValidationError({"birth_year": str(refusal)}) from None
        return _profile(reader)


class OneReader(OwnProfile):
    @operation("Delete a reader", MANAGE_READERS, query=DeletionQuery)
    def delete(self) -> None:
        """Their ratings and statuses go too. Their sales become anonymous."""
        reader = self.existing_reader()
        if reader.user and (reader.user.is_staff or reader.user.is_superuser):
            raise Refusal("This reader is a member of staff, and can be deleted only in the admin.")
        # A job that tidies away old customers must not close someone's account unawares.
        if reader.user and not self.query["with_account"]:
            raise Refusal(
                "This reader has an account on the site. To delete it and their library too, "
                "add ?with_account=true."
            )
        delete_reader(reader=reader)


def _profile(reader: Reader) -> JSON:
    return {
        "external_id": reader.external_id,
        "birth_year": reader.birth_year,
        "region": reader.region,
        "favourite_genres": list(chosen_genres(reader).values_list("slug", flat=True)),
        "keep_history": not has_opted_out(reader),
    }
