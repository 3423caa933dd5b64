"""The weekly or monthly mail of picks."""
