"""Flower, set up for one fleet."""
