"""Grundy: a self-hosted bookstore site and recommendation service."""
