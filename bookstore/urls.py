from django.contrib import admin
from django.urls import include, path

from bookstore.api.widget.script import embed_script
from bookstore.api.widget.snippets import sample_page

urlpatterns = [
    path("admin/", admin.site.urls),
    path("media/", include("bookstore.staff.media_urls")),
    path("accounts/", include("bookstore.storefront.sign_in_urls")),
    path("account/tokens/", include("bookstore.api.tokens.page")),
    path("api/v1/", include("bookstore.api.urls")),
    path("embed.js", embed_script, name="embed"),
    path("embed/sample/", sample_page, name="embed_sample"),
    path("", include("bookstore.storefront.urls")),
]
