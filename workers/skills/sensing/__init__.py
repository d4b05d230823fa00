"""What the bot can see."""
