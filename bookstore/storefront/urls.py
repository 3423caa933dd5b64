from bookstore.storefront import library_urls

app_name = "storefront"
urlpatterns = [*library_urls.urlpatterns]
