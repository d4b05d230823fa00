"""Work on every block between two corners, which several bots can share."""
