"""Runs a fleet's processes on this machine."""
