from django.urls import re_path

from bookstore.staff.covers import cover

urlpatterns = [re_path(r"^(?P<name>covers/[0-9a-f]{32}\.webp)\Z", cover, name="cover")]
