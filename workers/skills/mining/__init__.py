"""Finding and breaking blocks, and collecting their drops."""
