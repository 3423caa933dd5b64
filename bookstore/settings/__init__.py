"""Settings come from the environment, each with a working default. See docs/deployment.md."""

from bookstore.settings import variables
from bookstore.settings.accounts import *  # noqa: F403
from bookstore.settings.api import *  # noqa: F403
from bookstore.settings.environment import *  # noqa: F403
from bookstore.settings.security import *  # noqa: F403
from bookstore.settings.site import *  # noqa: F403
from bookstore.settings.stores import *  # noqa: F403
from bookstore.settings.workers import *  # noqa: F403

UNKNOWN_VARIABLES = variables.unknown_names()
