"""MineLand's harvest and tech-tree tasks, in YAML."""

from collections.abc import Mapping
from typing import Any

import yaml

from minefleet.errors import BadInput
from minefleet.files import syntax_fix
from minefleet.models.limits import MAX_DEPTH, MAX_NUMBER_LENGTH, too_many_values
from minefleet.models.validation import Input, Name, shorten

from .entries import Count, Items, Reading

TITLE = "MineLand"
KINDS = ("harvest", "techtree")
VARY = {"model": ["baseline"]}
DEFAULTS = {"world": "hills", "max_seconds": 600, "max_turns": 10_000}
CAVEATS = (
    "MineLand sets no time limit and no number of agents. Each task gets 600 s and one bot: see "
    "[defaults] and [vary]. The bots' items add up, as in its cooperative mode.",
    "The practice world's hills lack many of the game's plants, animals and places, so some "
    "targets cannot be found there. Scores cannot be compared with published ones.",
)
_MOST_VALUES = 2_000_000
"""With each alias written out."""
_MOST_NODES = 200_000
_MOST_CHARACTERS = 4 * 1024 * 1024


class _BoundedLoader(yaml.SafeLoader):
    """PyYAML takes minutes over a few megabytes of short values, or of brackets."""

    def __init__(self, text: str, source: str) -> None:
        super().__init__(text)
        self._source = source
        self._nodes = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise too_many_values(self._source, _MOST_NODES)
        if self.flow_level > MAX_DEPTH:
            raise ValueError(f"it nests over {MAX_DEPTH} levels deep")
        node = super().compose_node(parent, index)
        if node and node.tag.endswith((":int", ":float")) and len(node.value) > MAX_NUMBER_LENGTH:
            problem = f"a number has over {MAX_NUMBER_LENGTH} digits"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
        return node


class _MineLandTask(Input):
    type: str = ""
    goal: str
    guidance: str = ""
    target: Name
    number_of_target: Count = 1
    initial_inventory: Items = {}


def convert(given: Mapping[str, Any], reading: Reading) -> dict[str, Any]:
    entry = reading.task(given, _MineLandTask)
    if not (wanted := reading.items({entry.target: entry.number_of_target})):
        raise BadInput("It has no target.")
    task = {
        "goal": "\n".join(filter(None, (entry.goal.strip(), entry.guidance.strip()))),
        "tracker": reading.holding(*wanted.popitem()),
        "inventory": reading.items(entry.initial_inventory),
    }
    return {key: value for key, value in task.items() if value}


def parse_yaml(text: str, source: str) -> Any:
    if len(text) > _MOST_CHARACTERS:
        raise BadInput(f"{source} is over the limit of {_MOST_CHARACTERS >> 20} MB. Split it.")
    try:
        loader = _BoundedLoader(text, source)
        if (root := loader.get_single_node()) and _size(root, {}, source) > _MOST_VALUES:
            raise BadInput(f"{source}: its aliases expand too far. Write the tasks in full.")
        return loader.construct_document(root) if root else None
    except BadInput:
        raise
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        fix = syntax_fix("", text[mark.index :] if mark else "")
        raise BadInput(f"{source}{place}: invalid YAML ({problem}). {fix}") from None


def _size(node: yaml.Node, sizes: dict[int, int], source: str) -> int:
    """Also refuses a key that is given twice, of which YAML would silently keep the last."""
    if id(node) not in sizes:
        children = [*node.value] if isinstance(node, yaml.SequenceNode) else []
        seen = set()
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    where = f"{source}, line {key.start_mark.line + 1}"
                    raise BadInput(
                        f"{where}: the key {shorten(key.value)} is given twice. Keep one."
                    )
                seen.add(key.value)
            children += [key, value]
        sizes[id(node)] = 1 + sum(_size(child, sizes, source) for child in children)
    return sizes[id(node)]
