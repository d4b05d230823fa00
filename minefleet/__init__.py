"""minefleet"""
