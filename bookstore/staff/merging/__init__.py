"""Making one book, author, series or genre out of two, and two books out of one."""
