"""The recommendation methods: arrays in, arrays out. Nothing here imports Django."""
