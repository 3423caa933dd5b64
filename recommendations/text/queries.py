"""Embeds what a reader types, in a process that serves pages."""

import logging
import threading
import time
from contextlib import suppress

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from recommendations.text.encoder import Encoder, NoTextModel

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_FETCHES = 600

_opening = threading.Lock()
_encoders: dict[str, Encoder] = {}
_next_try: dict[str, float] = {}


def embed_query(text: str, text_model: str) -> NDArray[np.float32] | None:
    """A unit vector that compares with books' vectors from this model, or None if there is none.

    The first call opens the model. If this host lacks its files, it fetches them in the background.
    """
    if not text_model or text_model != settings.TEXT_MODEL:
        return None
    with _opening:
        if text_model not in _encoders and time.monotonic() >= _next_try.get(text_model, 0):
            _next_try[text_model] = time.monotonic() + SECONDS_BETWEEN_FETCHES
            with suppress(NoTextModel):
                _encoders[text_model] = Encoder(text_model, fetch=False)
            if text_model not in _encoders:
                threading.Thread(target=_fetch, args=[text_model], daemon=True).start()
    encoder = _encoders.get(text_model)
    return encoder.embed(text) if encoder and encoder.can_read(text) else None


def _fetch(text_model: str) -> None:
    try:
        _encoders[text_model] = Encoder(text_model)
    except NoTextModel as error:
        logger.warning("%s", error)
