"""The Node side, shipped as package data: `bot/` (mineflayer) and `world/` (practice server)."""
