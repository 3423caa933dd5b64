import numpy as np

from bookstore.core.text import fold
from bookstore.readers.models import Reader
from recommendations.engine.inputs import Readers


def read_readers() -> Readers:
    rows = list(
        Reader.objects.filter(excluded=False)
        .order_by("pk")
        .values_list("pk", "birth_year", "region")
    )
    return Readers(
        ids=np.array([pk for pk, _, _ in rows], np.int64),
        birth_years=np.array([birth_year for _, birth_year, _ in rows], np.float32),
        regions=[region and fold(region) for _, _, region in rows],
    )
