"""Running a shop in production: health, backups, and the middleware at its front door."""
