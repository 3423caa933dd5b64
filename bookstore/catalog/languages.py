"""Short language codes from the longer codes and names that catalogues use, and their names."""

import re
from functools import lru_cache

import pycountry
from django.conf.locale import LANG_INFO

from bookstore.core.text import fold

# Django has the everyday names, such as "Greek", and each language's name for itself.
_CODES = {
    fold(str(name)): code.partition("-")[0]
    for code, info in LANG_INFO.items()
    for key, name in info.items()
    if key in ("name", "name_local")
} | {"eng": "en"}  # The commonest by far, which need not load the full list.


@lru_cache(maxsize=1024)
def language_code(text: str) -> str:
    """ "eng", "en-US" and "English" all give "en". What is not known is kept, in lower case."""
    first = re.split(r"[-_,;/(]", text)[0].strip()
    code = _CODES.get(fold(text)) or _CODES.get(fold(first)) or _iso_639(first)
    return code or (first or text).lower()[:35]


@lru_cache(maxsize=1024)
def language_name(code: str) -> str:
    """In English. A code that no list has stands for itself."""
    if code in LANG_INFO and "name" in LANG_INFO[code]:
        return str(LANG_INFO[code]["name"])
    found = pycountry.languages.get(**{"alpha_2" if len(code) == 2 else "alpha_3": code})
    return found.name.partition(" (")[0] if found else code.capitalize()


def _iso_639(text: str) -> str:
    if len(text) <= 2:
        return ""
    find = pycountry.languages.get
    found = find(alpha_3=text) or find(bibliographic=text) or find(name=text)
    found = found or find(name=f"{text} (macrolanguage)")
    return getattr(found, "alpha_2", found.alpha_3) if found else ""
