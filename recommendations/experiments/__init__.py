"""Experiments: half the readers get "For you" from one strategy, and half from another."""
