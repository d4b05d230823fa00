"""Builds a layout from the bottom up, alone or in a team."""
