"""Making one book, author or genre out of two, and finding the pairs that look like one."""
