"""What every import of a file shares, whether a command or the admin starts it."""
