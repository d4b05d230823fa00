"""Fighting and fleeing."""
