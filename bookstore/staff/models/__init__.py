from bookstore.staff.models.distinct import DistinctPair
from bookstore.staff.models.upload import Upload

__all__ = ["DistinctPair", "Upload"]
