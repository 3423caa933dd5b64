"""Fetching the data set."""

import shutil
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from bookstore.core.errors import Refusal
from bookstore.core.jobs import Progress

SOURCE_URL = "https://raw.githubusercontent.com/zygmuntz/goodbooks-10k/master"
FILES = ("books.csv", "tags.csv", "book_tags.csv", "ratings.csv")
TIMEOUT_SECONDS = 30


def download(url: str, folder: Path, progress: Progress) -> None:
    """Fetches the files that the folder lacks. One that is cut short is not kept."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(FILES):
        if not (folder / name).exists():
            progress(f"Downloading {name}", number / len(FILES))
            _fetch(f"{url.rstrip('/')}/{name}", folder / name)


def _fetch(url: str, path: Path) -> None:
    partial = path.with_suffix(".part")
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response, partial.open("wb") as file:
            # As a captive portal's page would be.
            if response.headers.get_content_type() == "text/html":
                raise HTTPException("the answer is a web page")
            shutil.copyfileobj(response, file)
            if file.tell() < int(response.headers.get("Content-Length", 0)):
                raise HTTPException("the connection was cut")
        partial.replace(path)
    except (OSError, HTTPException, ValueError) as error:
        raise Refusal(
            f"Could not download {url}: {error}. Try again, or put {', '.join(FILES)} "
            "in a folder and give its name."
        ) from error
    finally:
        partial.unlink(missing_ok=True)
