"""The goodbooks-10k data set by Zygmunt Zając, with Goodreads readers' ratings (CC BY-SA 4.0)."""
