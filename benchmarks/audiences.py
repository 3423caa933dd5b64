"""Fits the default weights that infer audiences, and measures a shop's audiences and shelves.

Both judge by the shelves that Goodreads readers gave the books of goodbooks-10k (Zygmunt Zając,
CC BY-SA 4.0). The shop in GRUNDY_DATA_DIR must hold those books under their own ids, with their
descriptions and lengths, and have been rebuilt. Two thirds of the authors are fitted on; a book
is measured only if none of its authors was.
"""

import argparse
import os
import zlib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import numpy as np
import pandas as pd
from django.core.management import call_command

from recommendations.engine.learn import audiences
from recommendations.engine.learn.audiences import QUESTIONS, Texts, fit

SHELVES = {
    "children": "childrens children children-s children-s-books childrens-books kids kids-books "
    "middle-grade children-s-literature children-s-lit juvenile chapter-books picture-books",
    "pictures": "picture-books picture-book picturebooks children-s-picture-books board-books",
    "teen": "young-adult ya teen ya-fiction ya-books",
    "erotica": "erotica erotic erotic-romance bdsm smut",
}
GENRES_FILE = Path(__file__).parents[1] / "bookstore/readers/importing/goodbooks/genres.csv"
FOLDS = 4
FEWEST_AUTHORS = 6  # A word that fewer have used is a name.
COMPANY_SPREAD = 0.3


def judgements(folder: Path) -> pd.DataFrame:
    """By book id. A shelf counts by its share of the readers who used the book's leading genre."""
    books = pd.read_csv(folder / "books.csv", index_col="goodreads_book_id", dtype={"book_id": str})
    tags = pd.read_csv(folder / "book_tags.csv").merge(pd.read_csv(folder / "tags.csv"))

    def votes(names: str, how: str) -> pd.Series:
        counts = tags[tags.tag_name.isin(names.split())].groupby("goodreads_book_id")["count"]
        return counts.agg(how).reindex(books.index, fill_value=0).clip(0)

    genres = " ".join([*pd.read_csv(GENRES_FILE).tags, "fiction non-fiction nonfiction"])
    leading = votes(genres, "max").clip(1)
    share = pd.DataFrame({name: votes(names, "sum") / leading for name, names in SHELVES.items()})
    children = (share.children >= 0.25) & (share.children >= 0.7 * share.teen)
    erotica = share.erotica >= 0.15
    names = books.authors.str.split(", ")
    fitted = names.map(lambda own: zlib.crc32(own[0].encode()) % 3 > 0)
    seen = set(names[fitted].explode())
    return pd.DataFrame(
        {
            "children": children,
            "young": children & (share.pictures >= 0.1 * share.children),
            "adults": ~children & (erotica | ((share.teen < 0.3) & (share.children < 0.15))),
            "erotica": erotica,
            "author": names.str[0],
            "fitted": fitted,
            "measured": names.map(seen.isdisjoint),
        }
    ).set_index(books.book_id)


def fit_defaults(judged: pd.DataFrame) -> None:
    from bookstore.catalog.models import Book
    from recommendations.snapshot.books import read_books

    chosen = Book.objects.filter(public_id__in=list(judged.index[judged.fitted]))
    books = read_books(chosen)
    judged = judged.loc[list(chosen.order_by("pk").values_list("public_id", flat=True))]
    labels = judged[["children", "young", "adults", "erotica"]].to_numpy(float, copy=True)
    labels[~judged.children, audiences.YOUNG] = np.nan
    # Many catalogues lack lengths or descriptions, and the weights must be right for those too.
    gaps = np.random.default_rng(0).random((2, len(labels)))
    blurbs = [
        text if gap < 0.5 else "" for text, gap in zip(books.descriptions, gaps[0], strict=True)
    ]
    pages = np.where(gaps[1] < 0.3, books.pages, np.nan)
    copies = [books, replace(books, descriptions=blurbs, pages=pages)]
    authors = pd.factorize(judged.author)[0]

    # The second round learns from what the first says of authors that it has not seen.
    shown = {"embedded": [books], "plain": [replace(copy, text_model="") for copy in copies]}
    texts = [Texts.of(copy) for copy in copies]
    odds = {form: np.zeros((len(shown[form]), *labels.shape)) for form in shown}
    for fold in range(FOLDS):
        left_out = authors % FOLDS == fold
        weights = _first_round(copies, np.where(left_out[:, None], np.nan, labels), authors)
        for form in shown:
            for copy, its_texts, its_odds in zip(shown[form], texts, odds[form], strict=False):
                its_odds[left_out] = audiences.alone(its_texts, copy, weights)[0][left_out]

    weights = _first_round(copies, labels, authors)
    for form, of_copies in odds.items():
        inputs = np.vstack([audiences.in_company(books, o, labels * np.nan) for o in of_copies])
        found = []
        for answers in np.tile(labels, (len(of_copies), 1)).T:
            known = ~np.isnan(answers)
            found += fit([inputs[known]], answers[known], COMPANY_SPREAD)
        weights[f"{form}_company"] = np.column_stack(found)
    np.savez_compressed(audiences.DEFAULTS_FILE, **weights)
    print(f"Fitted on {len(labels):,} books, with {len(weights['vocabulary']):,} words.")


def _first_round(copies, labels, authors):
    """The first copy of the books is whole."""
    books = copies[0]
    texts = Texts.of(
        replace(
            books,
            titles=[title for copy in copies for title in copy.titles],
            descriptions=[text for copy in copies for text in copy.descriptions],
            pages=np.concatenate([copy.pages for copy in copies]),
            text_vectors=np.vstack([copy.text_vectors for copy in copies]),
        )
    )
    rows, columns = texts.words[: len(authors)].nonzero()
    users = pd.Series(authors[rows]).groupby(columns).nunique()
    common = users.index[users >= FEWEST_AUTHORS].to_numpy()
    parts = {
        "words": texts.scaled_words[:, common],
        "lengths": texts.lengths,
        "vectors": texts.directions(slice(None)),
    }
    embedded = (texts.word_counts >= audiences.FEWEST_WORDS) & texts.vectors.any(axis=1)
    embedded &= np.array([bool(text) for copy in copies for text in copy.descriptions])
    labels = np.tile(labels, (len(copies), 1))
    weights = {
        "vocabulary": np.array(texts.vocabulary)[common],
        "text_model": np.array(books.text_model),
    }
    for form, names, usable in [("plain", list(parts)[:2], True), ("embedded", parts, embedded)]:
        found = []
        for question in QUESTIONS:
            rows = np.flatnonzero(usable & ~np.isnan(labels[:, question]))
            shown = [parts[name][rows] for name in names]
            found.append(fit(shown, labels[rows, question], weights=1 / len(copies)))
        for name, blocks in zip(names, zip(*found, strict=True), strict=True):
            weights[f"{form}_{name}"] = np.column_stack(blocks).round(3)
    return weights


def measure(judged: pd.DataFrame) -> None:
    """From what `export_books` and `export_similar` write."""
    from bookstore.catalog.models import Book

    with TemporaryDirectory() as folder:
        call_command("export_books", f"{folder}/books.csv", verbosity=0)
        call_command("export_similar", f"{folder}/similar.csv", verbosity=0)
        books, similar = (pd.read_csv(f"{folder}/{n}.csv", dtype=str) for n in ("books", "similar"))
    audience = books.drop_duplicates("book_id").set_index("book_id").audience
    erotica = Book.objects.filter(erotica=True).values_list("public_id", flat=True)
    judged = judged.assign(
        as_children=audience.isin(["0-8", "9-12"]),
        as_adults=audience == "adult",
        as_erotica=judged.index.isin(list(erotica)),
    )
    held = judged[judged.measured]
    beside = similar[similar.book_id.isin(held.index[held.children])]
    others = judged.loc[beside.similar_book_id]
    shares = {
        "children's books found": held.as_children[held.children],
        "adult books taken for children's": held.as_children[held.adults],
        "adult books among those offered to a child": held.adults[held.as_children],
        "children's books taken for adult": held.as_adults[held.children],
        "erotica found": held.as_erotica[held.erotica],
        "other books taken for erotica": held.as_erotica[~held.erotica],
        "adult books beside a children's book": others.adults,
        "the same, of neighbours not fitted on": others.adults[others.measured],
    }
    print("| | share | of |\n|---|---|---|")
    for name, cases in shares.items():
        print(f"| {name} | {cases.mean():.1%} | {len(cases):,} |")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.audiences", description=__doc__)
    parser.add_argument("task", choices=["fit", "measure"])
    parser.add_argument("goodbooks", type=Path, help="With books.csv, tags.csv and book_tags.csv.")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookstore.settings")
    django.setup()
    (fit_defaults if options.task == "fit" else measure)(judgements(options.goodbooks))


if __name__ == "__main__":
    main()
