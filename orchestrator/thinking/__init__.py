"""The thinking loop: reads a bot's memory and state, decides, and queues jobs like any client.

`host` runs a thread for each bot that has a goal, and `loop` is what such a thread does.
"""
