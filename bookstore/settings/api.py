"""The JSON API."""

REST_FRAMEWORK: dict[str, object] = {}
