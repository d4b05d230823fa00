"""Taking from the fleet's storage, and unloading into it."""
