"""What keeps a save from doing more than was meant. The site gives both to every model's admin."""

from bookstore.staff.guards.repeats import RepeatGuard
from bookstore.staff.guards.stale_forms import StaleFormGuard

__all__ = ["RepeatGuard", "StaleFormGuard"]
