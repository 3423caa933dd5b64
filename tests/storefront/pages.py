"""Reading pages and pressing their buttons, without a browser."""

import re


def books_on(response):
    """The ids of the books on its cards, in order."""
    return [int(pk) for pk in re.findall(r'class="card"><a href="/books/(\d+)/', response.text)]


def press(client, change, **fields):
    """As the script does it."""
    headers = {"Accept": "application/json", **fields.pop("headers", {})}
    return client.post("/opinions/", {"change": change, **fields}, headers=headers)
