"""A whole shop as one ZIP file, which either database can write and read."""
