"""Writing many ratings, statuses or sales at once, for files and for the API.

Each call is one transaction and is safe to repeat. Rows are taken in the order given.
"""
