"""The common jobs, for the home page and the header."""

from typing import NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from bookstore.staff import permissions


class Task(NamedTuple):
    name: str
    purpose: str
    permissions: tuple[str, ...]
    route: str  # The URL's name, then its arguments.
    short_name: str = ""  # Those that have one are in the header too.

    @property
    def url(self) -> str:
        name, *arguments = self.route.split()
        return reverse(f"admin:{name}", args=arguments)


TASKS = [
    Task(
        "Find and edit books",
        "Correct details, add covers, hide books and set genres.",
        ("catalog.view_book",),
        "catalog_book_changelist",
        "Books",
    ),
    Task(
        "Add a book",
        "One book, with its authors, editions and cover.",
        ("catalog.add_book",),
        "catalog_book_add",
    ),
    Task(
        "Import books or stock",
        "From a spreadsheet or your stock system. You see what would change first.",
        permissions.IMPORT["books"],
        "import books",
        "Import",
    ),
    Task(
        "Import ratings, sales or loans",
        "From your till or library system. This is what the shelves learn from.",
        permissions.IMPORT["ratings"],
        "import ratings",
    ),
    Task(
        "Import readers",
        "Their ages and regions, for the shelves of what is popular with people like them.",
        permissions.IMPORT["readers"],
        "import readers",
    ),
    Task(
        "Export the catalogue",
        "A spreadsheet that you can edit and import again.",
        permissions.EXPORT_BOOKS,
        "export_books",
    ),
    Task(
        "Merge duplicates",
        "Books, authors, series and genres that look like the same one.",
        permissions.to_merge("book"),
        "duplicates book",
        "Duplicates",
    ),
    Task(
        "Arrange staff shelves",
        "Your own picks on the home page, between dates that you choose.",
        ("recommendations.view_staffshelf",),
        "recommendations_staffshelf_changelist",
        "Shelves",
    ),
    Task(
        "Put shelves on your site",
        "Two lines to paste into any page of your own shop or library catalogue.",
        ("api.change_widgetsettings",),
        "api_widgetsettings_changelist",
    ),
    Task(
        "See how the shelves are doing",
        "What readers click, buy and borrow, and the state of the model behind it.",
        permissions.VIEW_DASHBOARD,
        "dashboard",
        "Dashboard",
    ),
    Task(
        "Run an experiment",
        "Split your readers between two strategies, and learn which sells more.",
        permissions.VIEW_DASHBOARD + permissions.CHANGE_MODEL,
        "experiments",
    ),
    Task(
        "View as reader",
        "Any reader’s shelves, and why each book was picked for them.",
        permissions.VIEW_AS_READER,
        "view_as_reader",
    ),
    Task(
        "Preview the letter",
        "The weekly or monthly mail of picks, as any reader would get it.",
        permissions.VIEW_AS_READER,
        "letter",
    ),
    Task(
        "Help someone sign in",
        "Issue a password reset link, or give a colleague an account.",
        ("auth.change_user",),
        "auth_user_changelist",
    ),
    Task(
        "Shop settings",
        "Its name, currency and Buy link, and whether to recommend only what is in stock.",
        ("core.change_shop",),
        "core_shop_changelist",
    ),
]


def tasks_for(request: HttpRequest) -> list[Task]:
    return [task for task in TASKS if request.user.has_perms(task.permissions)]
