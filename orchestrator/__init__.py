"""The orchestrator program: the `minefleet` command."""
