"""The ways out of the loop."""

from minefleet.models.goals import Ending, GoalOutcome


class LoopExit(Exception):
    pass


class GoalEnded(LoopExit):
    """The goal ends here: for the whole team, or for this bot `alone`."""

    def __init__(self, outcome: GoalOutcome, message: str, *, alone: bool = False) -> None:
        super().__init__(message)
        self.ending = Ending(outcome=outcome, message=message)
        self.alone = alone


class GoalCancelled(LoopExit):
    """Someone else has ended the goal, or has given the bot another."""


class GoalHandedOver(LoopExit):
    """The goal goes on in another orchestrator, or after a restart. Its job is left to run."""
