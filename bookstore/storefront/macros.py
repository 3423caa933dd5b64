"""The macros of macros.jinja. They escape whatever they are given, except each other's HTML."""

from functools import cache
from typing import Any

from django.template import Engine
from jinja2 import Environment, FileSystemLoader, StrictUndefined


@cache
def macros() -> Any:
    environment = Environment(
        loader=FileSystemLoader(Engine.get_default().dirs),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template("storefront/macros.jinja").module
