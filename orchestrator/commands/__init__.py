"""The subcommands. A function's docstring and annotations are its help."""
