"""The built-in policies: a language model, and a baseline that needs none."""
