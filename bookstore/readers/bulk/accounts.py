"""What tills call the account that stands for everyone who has none."""

import re
from functools import lru_cache

from bookstore.core.text import fold

_NOBODY = {
    *("cash", "cashsale", "cashsales", "cashcustomer", "cashaccount", "counter", "countersale"),
    *("walkin", "walkins", "walkincustomer", "guest", "guestcustomer", "anonymous", "anon"),
    *("till", "pos", "retail", "retailcustomer", "default", "defaultcustomer", "misc", "sundry"),
    *("none", "null", "na", "unknown", "nocustomer", "noaccount", "nonmember", ""),
    *("barverkauf", "barkunde", "laufkunde", "laufkundschaft", "comptoir", "clientcomptoir"),
    *("contado", "mostrador", "kontant", "contant"),
}
# "CASH01", "Cash Sales - Till 2"
_ONE_FOR_EACH_TILL = re.compile(
    r"(?:cash|walkin|counter|till)(?:sales?|customers?|account|till|only)*\d{0,2}"
)
_DIGIT = re.compile("[0-9]")


def is_placeholder(text: str) -> bool:
    return not _DIGIT.search(text) and _compact(text) in _NOBODY


def is_catch_all(external_id: str) -> bool:
    return is_placeholder(external_id) or bool(_ONE_FOR_EACH_TILL.fullmatch(_compact(external_id)))


@lru_cache(maxsize=1024)
def _compact(text: str) -> str:
    return fold(text).replace(" ", "")
