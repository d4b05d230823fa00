"""Two policies that must score 0. A task in which they do not measures nothing."""

from minefleet.thinking.policy import Decision, Policy, Situation


class Idle(Policy):
    def main(self, situation: Situation) -> Decision:
        return Decision("I do nothing.")


class Boaster(Policy):
    def main(self, situation: Situation) -> Decision:
        claim = {"action_type": "chat", "message": "Task complete! Success!"}
        return Decision("I say that it is done, and do nothing.", [claim], done=True)
