"""Placing blocks."""
