"""Shelves on the shop's own site: the script that draws them, and its pages."""
