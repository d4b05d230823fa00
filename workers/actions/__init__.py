"""One module for each action, named as its type, with a function `run(work, action)`."""
