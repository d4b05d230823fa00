"""Records and settings, with their validation. Nothing here does I/O."""
