from recommendations.models.engagement import ShelfDay
from recommendations.models.experiments import Experiment, Participant
from recommendations.models.merchandising import SimilarOverride, StaffPick, StaffShelf
from recommendations.models.text import TextVector
from recommendations.models.versions import LiveModel, ModelVersion

__all__ = [
    "Experiment",
    "LiveModel",
    "ModelVersion",
    "Participant",
    "ShelfDay",
    "SimilarOverride",
    "StaffPick",
    "StaffShelf",
    "TextVector",
]
