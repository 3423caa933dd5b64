from recommendations.models.engagement import ShelfDay
from recommendations.models.merchandising import SimilarOverride, StaffPick, StaffShelf
from recommendations.models.text import TextVector
from recommendations.models.versions import LiveModel, ModelVersion

__all__ = [
    "LiveModel",
    "ModelVersion",
    "ShelfDay",
    "SimilarOverride",
    "StaffPick",
    "StaffShelf",
    "TextVector",
]
