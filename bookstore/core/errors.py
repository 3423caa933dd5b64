class Refusal(Exception):
    """Something that Grundy will not do. The message is for the person who asked, and says why."""
