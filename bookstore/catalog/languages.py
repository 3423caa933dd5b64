"""Short language codes from the longer codes and names that catalogues use."""

import re

from django.conf.locale import LANG_INFO

from bookstore.core.text import fold

_THREE_LETTERS = (
    "afr:af ara:ar ben:bn bul:bg cat:ca ces:cs cze:cs chi:zh zho:zh cym:cy wel:cy dan:da deu:de "
    "ger:de dut:nl nld:nl ell:el gre:el eng:en est:et eus:eu baq:eu fas:fa per:fa fin:fi fra:fr "
    "fre:fr gla:gd gle:ga heb:he hin:hi hrv:hr hun:hu ice:is isl:is ind:id ita:it jpn:ja kor:ko "
    "lat:la lav:lv lit:lt nor:no nob:nb pol:pl por:pt ron:ro rum:ro rus:ru slk:sk slo:sk slv:sl "
    "spa:es srp:sr swe:sv tam:ta tha:th tur:tr ukr:uk urd:ur vie:vi chinese:zh latin:la"
)
_CODES = dict(pair.split(":") for pair in _THREE_LETTERS.split()) | {
    fold(str(name)): code.partition("-")[0]
    for code, info in LANG_INFO.items()
    for key, name in info.items()
    if key in ("name", "name_local")
}


def language_code(text: str) -> str:
    """ "eng", "en-US" and "English" all give "en". What is not known is kept, in lower case."""
    first = re.split(r"[-_,;/(]", text)[0]
    return _CODES.get(fold(text)) or _CODES.get(fold(first)) or (first.strip() or text).lower()[:35]
