"""The goodbooks-10k data set, by Zygmunt Zając, with ratings by Goodreads readers (CC BY-SA 4.0)."""
