"""What wishes are matched against: each book's terms, and its text vector in a compact form.

Content profiles cannot serve. They drop the rarest and the commonest words, which are just what
people ask for, and their vectors are not in the text model's space.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import count

import numpy as np

from ..inputs import Books
from ..tables import Array, Arrays, SparseRows, run_starts, starts_of
from ..wish import FILLER, term_keys
from .words import whole_words

DESCRIPTION_LENGTH = 2000
MOST_TAGS = 30
SATURATION, LENGTH_EFFECT, USUAL_LENGTH = 1.6, 0.5, 80  # BM25's k1, b and average length.
# With fewer vectors than this, the text model would favour the few books that it could read.
LEAST_SHARE_EMBEDDED = 0.5
BLOCK = 4096  # Books whose vectors are floats at one time.
BYTE = 400  # A unit vector's coordinates seldom pass 0.3.


def wish_index(books: Books, arrays: Mapping[str, Array]) -> Arrays:
    language = main_language(books)
    vectors = books.text_vectors
    if vectors.any(axis=1).sum() < LEAST_SHARE_EMBEDDED * len(vectors):
        vectors = vectors[:, :0]
    blocks = (_unit(vectors[at : at + BLOCK]) for at in range(0, len(vectors), BLOCK))
    total = sum((block.sum(axis=0) for block in blocks), np.zeros(vectors.shape[1], np.float32))
    centre = total / np.float32(max(vectors.any(axis=1).sum(), 1))
    return (
        word_index(books, language)
        | _saved(_pooled(vectors, centre, arrays["lead_authors"]))
        | {
            "meaning_centre": centre,
            "meaning_model": np.array([books.text_model if vectors.size else ""]),
        }
    )


def with_more_books(arrays: Mapping[str, Array], books: Books) -> Arrays:
    old, centre = SparseRows.load(arrays, "books_by_word"), arrays["meaning_centre"]
    known, language = len(arrays["book_meanings"]), str(arrays["word_language"][0])
    added = word_index(books, language)
    new = SparseRows.load(added, "books_by_word")
    keys = np.union1d(arrays["word_keys"], added["word_keys"])
    terms = [
        keys.searchsorted(part["word_keys"]).astype(np.int32).repeat(np.diff(table.starts))
        for part, table in ((arrays, old), (added, new))
    ]
    rows, weights = np.append(old.items, new.items + known), np.append(old.weights, new.weights)
    table = SparseRows.of(np.concatenate(terms), rows, len(keys), weights)

    vectors = np.zeros((len(books.ids), len(centre)), np.int8)
    if len(centre) and books.text_model == arrays["meaning_model"][0]:
        vectors = books.text_vectors
    meanings = _pooled(vectors, centre, arrays["lead_authors"][known:])
    return (
        {"word_keys": keys}
        | table.saved_as("books_by_word")
        | _saved(np.vstack([arrays["book_meanings"], meanings]))
    )


def main_language(books: Books) -> str:
    """English, unless most books are marked as being in one other language."""
    codes = Counter(code.partition("-")[0].lower() or "en" for code in books.languages)
    return max(codes, key=codes.__getitem__, default="en")


def word_index(books: Books, language: str) -> Arrays:
    """For each term, its books in order, with BM25's weight for how often they use it."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    used, sizes = array("i"), []
    for row, title in enumerate(books.titles):
        keywords = " ".join(books.keywords[row])
        tags = " ".join(books.tags[row][:MOST_TAGS]) if books.tags else ""
        blurb = books.descriptions[row][:DESCRIPTION_LENGTH]
        # Keywords were chosen to say what the book is about, so they count twice.
        own = whole_words(f"{title} {keywords} {keywords} {tags} {blurb}")
        used.extend(map(numbers.__getitem__, own))
        sizes.append(len(own))
    size = max(len(sizes), 1)
    keys, term_of = np.unique(term_keys(list(numbers), language), return_inverse=True)
    words = np.frombuffer(used, np.intc)
    telling = np.array([word not in FILLER for word in numbers], bool)[words]
    rows = np.arange(len(sizes), dtype=np.int32).repeat(sizes)[telling]
    lengths = np.bincount(rows, minlength=size).astype(np.float32) / USUAL_LENGTH
    pairs = (term_of * size)[words[telling]]
    pairs += rows
    pairs.sort()
    firsts = np.flatnonzero(run_starts(pairs))
    uses = np.diff(firsts, append=len(pairs)).astype(np.float32)
    terms, rows = np.divmod(pairs[firsts], size)
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths)
    weights = uses * (SATURATION + 1) / (uses + damping[rows])
    table = SparseRows(starts_of(terms, len(keys)), rows.astype(np.int32), weights)
    return {"word_keys": keys, "word_language": np.array([language])} | table.saved_as(
        "books_by_word"
    )


def _unit(vectors: Array) -> Array:
    floats = vectors.astype(np.float32)
    return floats / (np.linalg.norm(floats, axis=1, keepdims=True) + np.float32(1e-9))


def _pooled(vectors: Array, centre: Array, authors: Array) -> Array:
    """Each vector, less what all blurbs share, plus its author's: a blurb leaves much out."""
    meanings = np.zeros(vectors.shape, np.int8)
    if not vectors.size:
        return meanings
    groups = np.where(authors < 0, -1 - np.arange(len(authors)), authors)
    order = groups.argsort(kind="stable")
    starts = np.flatnonzero(run_starts(groups[order]))
    for rows in np.split(order, starts[BLOCK::BLOCK]):  # Never between one author's books.
        own = _unit(_unit(vectors[rows]) - centre) * vectors[rows].any(axis=1, keepdims=True)
        firsts = np.flatnonzero(run_starts(groups[rows]))
        output = np.diff(firsts, append=len(rows))
        shared = np.add.reduceat(own, firsts) / (output[:, None] + 1).astype(np.float32)
        meanings[rows] = np.rint(_unit(own + shared.repeat(output, axis=0)) * BYTE).clip(-127, 127)
    return meanings


def signs(vectors: Array) -> Array:
    """(64-bit words, vectors): a bit for each dimension. Near vectors differ in few."""
    packed = np.packbits(vectors > 0, axis=1)
    whole = np.zeros((len(packed), -(-packed.shape[1] // 8)), np.uint64)
    whole.view(np.uint8)[:, : packed.shape[1]] = packed
    return np.ascontiguousarray(whole.T)


def _saved(meanings: Array) -> Arrays:
    return {"book_meanings": meanings, "meaning_signs": signs(meanings)}
