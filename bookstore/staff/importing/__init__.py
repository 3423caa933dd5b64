"""A file's way through the admin: upload, columns, preview, import."""
