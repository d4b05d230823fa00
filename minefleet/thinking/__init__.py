"""Goals, plans and policies. The loop that pursues a goal is the orchestrator's."""
