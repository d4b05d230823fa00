"""Everything that a fleet keeps in Redis."""
