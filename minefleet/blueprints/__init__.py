"""Blueprints: reading their files, and what they take to build."""
