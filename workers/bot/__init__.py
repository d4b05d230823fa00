"""The typed client of the bridge, which is the bot's Node process."""
