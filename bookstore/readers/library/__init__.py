"""Bringing a library from Goodreads, StoryGraph or LibraryThing, and taking it away again."""
