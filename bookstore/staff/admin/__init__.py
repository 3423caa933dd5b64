"""Importing these modules registers their admins."""

from bookstore.staff.admin import activity, books, merchandising, names, readers, shop, users

__all__ = ["activity", "books", "merchandising", "names", "readers", "shop", "users"]
