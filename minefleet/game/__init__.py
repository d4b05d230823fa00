"""What the game is made of, as pure data and functions: names, recipes, drops, plans."""
