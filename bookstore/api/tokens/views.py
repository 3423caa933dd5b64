from rest_framework import serializers
from rest_framework.exceptions import NotFound

from bookstore.api.access.callers import MANAGE_TOKENS
from bookstore.api.credentials import NAME_LENGTH, create_token, live_tokens, revoke
from bookstore.api.models import Credential
from bookstore.api.protocol.endpoints import operation
from bookstore.api.protocol.inputs import Input, Text
from bookstore.api.protocol.json import JSON
from bookstore.api.readers.endpoint import ReaderEndpoint


class TokenInput(Input):
    name = Text(NAME_LENGTH)
    feedback = serializers.BooleanField(default=False, help_text="Whether it can write as well.")


class Token(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    feedback = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    last_used_on = serializers.DateField(allow_null=True)


class NewToken(Token):
    secret = serializers.CharField(help_text="Given only this once.")


class TokenList(serializers.Serializer):
    results = Token(many=True)


class Tokens(ReaderEndpoint):
    @operation("List the reader's tokens", MANAGE_TOKENS, TokenList)
    def get(self) -> JSON:
        return {"results": [_token(token) for token in live_tokens(self.reader_to_write())]}

    @operation("Make a token", MANAGE_TOKENS, NewToken, body=TokenInput, creates=True)
    def post(self) -> JSON:
        token, secret = create_token(reader=self.reader_to_write(), **self.body)
        return _token(token) | {"secret": secret}


class OneToken(ReaderEndpoint):
    @operation("Revoke a token", MANAGE_TOKENS)
    def delete(self, token_id: int) -> None:
        if not revoke(credentials=live_tokens(self.reader_to_write()).filter(pk=token_id)):
            raise NotFound("You have no such token.")


def _token(token: Credential) -> JSON:
    return {name: getattr(token, name) for name in Token._declared_fields}
