"""One module for each mode. Those of containers register themselves; see `registry`."""
