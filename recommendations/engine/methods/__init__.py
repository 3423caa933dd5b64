"""The classic methods, one a file. Each scores the catalogue for one reading history."""
