"""Walking, exploring and climbing."""
