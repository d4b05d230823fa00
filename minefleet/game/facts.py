"""The facts that the bridge needs too. Both sides read them from bridge/game-facts.json."""

import json
from importlib.resources import files
from typing import Any

FACTS: dict[str, Any] = json.loads((files("minefleet.bridge") / "game-facts.json").read_bytes())

EYE_HEIGHT: float = FACTS["eyeHeight"]
HALF_WIDTH: float = FACTS["halfWidth"]
TICKS_PER_SECOND = 20
