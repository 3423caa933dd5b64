from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("media/", include("bookstore.staff.media_urls")),
    path("accounts/", include("bookstore.storefront.sign_in_urls")),
    path("account/tokens/", include("bookstore.api.tokens.urls")),
    path("api/v1/", include("bookstore.api.urls")),
    path("", include("bookstore.storefront.urls")),
]
