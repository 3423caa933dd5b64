"""The demo's starter shop: real books, with simulated readers and sales.

The blurbs, genres, keywords and popularity estimates are model-written.
"""
