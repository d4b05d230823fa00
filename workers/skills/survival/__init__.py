"""Shelters, beds, torches, food, and the way back to what a death has dropped."""
