"""The experiment file, and the checks on it."""
