import pandas as pd
from rectools import Columns
from rectools.dataset import Dataset
from rectools.models import EASEModel

from benchmarks.contenders import entry
from benchmarks.contenders.entry import Figures, Ratings


def ease(ratings: Ratings) -> Figures:
    columns = {Columns.User: ratings.readers, Columns.Item: ratings.books}
    data = Dataset.construct(pd.DataFrame(columns | {Columns.Weight: 1, Columns.Datetime: 0}))
    return {"seconds": entry.timed(lambda: EASEModel(regularization=300).fit(data))[1]}


if __name__ == "__main__":
    entry.main(ease)
