"""A sentence-embedding model in ONNX form. Its libraries are loaded only when one is opened."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from bookstore.core.errors import Refusal

TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MOST_TOKENS = 128
MOST_CHARACTERS = 1200  # More than that many tokens hold.
# BERT's English vocabulary, known by three of its entries, keeps most English words whole. It
# cuts those of other languages into pieces, from which the model gets less than plain words give.
_ENGLISH_VOCABULARY = ("the of and", [1996, 1997, 1998])
MOST_PIECES_PER_WORD = 1.4
SPARE_PIECES = 3  # For a name in a short text.
_WORDS = re.compile(r"[^\W\d_]+")


class NoTextModel(Refusal):
    """It could not be fetched or opened."""


class Encoder:
    """Threads may share one."""

    def __init__(self, name: str, *, fetch: bool = True) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            options.enable_cpu_mem_arena = False  # It would keep what its longest text needed.
            weights, tokenizer_file = _files(name, fetch)
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(tokenizer_file)
            tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self.embed("book")
        except Exception as error:  # Each of the three libraries has errors of its own.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise NoTextModel(f"The text model {name} cannot be used: {cause}") from error
        probe, ids = _ENGLISH_VOCABULARY
        self._is_english = self._pieces(probe) == ids

    def can_read(self, text: str) -> bool:
        """False where an English model is given another language."""
        words = _WORDS.findall(text[:MOST_CHARACTERS])
        if not self._is_english:
            return bool(words)
        pieces = self._pieces(" ".join(words))
        return 0 < len(pieces) <= MOST_PIECES_PER_WORD * len(words) + SPARE_PIECES

    def embed(self, text: str) -> NDArray[np.float32]:
        """The mean of the text's token vectors, at length 1.

        Texts go one at a time: a quantised model rounds each by the others in its batch.
        """
        ids = np.array([self._tokenizer.encode(text[:MOST_CHARACTERS]).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        inputs = {wanted.name: given[wanted.name] for wanted in self._session.get_inputs()}
        vector = np.atleast_2d(self._session.run(None, inputs)[0][0]).mean(axis=0, dtype=np.float32)
        return vector / np.linalg.norm(vector)

    def _pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False, truncation=None).ids


def _files(name: str, fetch: bool) -> tuple[str, str]:
    """The paths of the weights and the tokenizer. The hub is asked only for what is not here."""
    if (folder := Path(name).expanduser()).is_absolute():
        for weights in WEIGHTS:
            if (folder / weights).is_file():
                return str(folder / weights), str(folder / TOKENIZER)
    else:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import LocalEntryNotFoundError, RemoteEntryNotFoundError

        def path(file: str, local: bool) -> str:
            cache = settings.TEXT_MODEL_CACHE
            return hf_hub_download(name, file, cache_dir=cache, local_files_only=local)

        for local in (True, False) if fetch else (True,):
            for weights in WEIGHTS:
                with suppress(LocalEntryNotFoundError if local else RemoteEntryNotFoundError):
                    return path(weights, local), path(TOKENIZER, local)
    raise FileNotFoundError(f"it has no {TOKENIZER} with one of {', '.join(WEIGHTS)}.")
