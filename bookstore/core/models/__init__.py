from bookstore.core.models.job import Heartbeat, Job
from bookstore.core.models.revision import Revision
from bookstore.core.models.shop import Shop

__all__ = ["Heartbeat", "Job", "Revision", "Shop"]
