from django.urls import path, re_path

from bookstore.api.protocol import reference
from bookstore.api.protocol.problems import no_such_endpoint

app_name = "api"
urlpatterns = [
    path("schema/", reference.schema, name="schema"),
    path("docs/", reference.docs, name="docs"),
    re_path("", no_such_endpoint),
]
