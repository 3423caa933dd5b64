from functools import cache

from django import template
from django.template import RequestContext
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: RequestContext, name: str, label: str) -> SafeString:
    path = _path(name)
    if context.request.path.startswith(path):
        return format_html('<a href="{}" aria-current="page">{}</a>', path, label)
    return format_html('<a href="{}">{}</a>', path, label)


@register.simple_tag
@cache
def asset(name: str) -> str:
    """As `static`, but worked out once, for the files that every page names."""
    return static(name)


@cache
def _path(name: str) -> str:
    return reverse(f"storefront:{name}")
