"""The bot's inventory, and the windows of chests and furnaces."""
