"""Carries out the planner's steps: gathering, crafting and smelting."""
