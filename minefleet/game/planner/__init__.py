"""Plans how to get an item. `planning` is the entry point."""
