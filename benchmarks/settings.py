from bookstore.settings import *  # noqa: F403
from bookstore.settings import API_CALLS_PER_MINUTE

API_CALLS_PER_MINUTE = dict.fromkeys(API_CALLS_PER_MINUTE, 10**9)
