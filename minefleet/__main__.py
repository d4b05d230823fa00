"""`python -m minefleet` runs whatever the `minefleet` script runs."""

from importlib.metadata import distribution

if __name__ == "__main__":
    distribution("minefleet").entry_points["minefleet"].load()()
