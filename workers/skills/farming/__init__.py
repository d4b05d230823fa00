"""Crops, fields and animals."""
