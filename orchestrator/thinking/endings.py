"""The ways out of the loop."""

from minefleet.thinking.goals import Ending, Outcome


class Exit(Exception):
    pass


class Over(Exit):
    """The goal ends here: for the whole team, or for this bot `alone`."""

    def __init__(self, outcome: Outcome, message: str, *, alone: bool = False) -> None:
        super().__init__(message)
        self.ending = Ending(outcome=outcome, message=message)
        self.alone = alone


class CalledOff(Exit):
    """Someone else has ended the goal, or has given the bot another."""


class HandedOver(Exit):
    """The goal goes on in another orchestrator, or after a restart. Its job is left to run."""
