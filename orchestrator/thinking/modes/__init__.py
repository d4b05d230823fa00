"""One module for each mode. Chest and furnace share `container`."""
