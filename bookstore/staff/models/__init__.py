from bookstore.staff.models.distinct import DistinctPair

__all__ = ["DistinctPair"]
