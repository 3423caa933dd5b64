"""The demo's starter shop: real books, with simulated prices, readers and sales.

The blurbs, genres, keywords, audiences and estimates of length and popularity are model-written.
"""
