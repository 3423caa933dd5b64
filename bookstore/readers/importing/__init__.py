"""Importing files of ratings, purchases and loans, and the goodbooks-10k data set."""
