"""The conventions that every endpoint shares: JSON, input, errors, cursors and the schema."""
