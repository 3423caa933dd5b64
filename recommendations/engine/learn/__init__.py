"""What a worker learns from a snapshot. Nothing that serves a request imports this."""
