"""The part of `Fleet` that keeps blueprints."""

import json
import os
from collections import Counter
from pathlib import Path

from minefleet.actions.building import InlineBlueprint
from minefleet.blueprints.model import BlueprintReport, BlueprintSummary, summary_of
from minefleet.errors import BadInput
from minefleet.files import read_json
from minefleet.stock import StockClient, any_game
from minefleet.store.blueprints import BlueprintStore
from minefleet.store.database import explained
from minefleet.store.stores import FleetStores

MAX_NAME = 64


def legacy_names() -> dict[str, str]:
    """The numbers of blocks before 1.13, from minecraft-data."""
    from minefleet.local import toolchain

    toolchain.node_command()
    data = toolchain.packages_directory() / "node_modules/minecraft-data/minecraft-data/data"
    names: dict[str, str] = json.loads((data / "pc/common/legacy.json").read_bytes())["blocks"]
    return names


class BlueprintClient(StockClient):
    """Its methods import NumPy when they are called, since most commands do without."""

    @explained
    def add_blueprint(
        self, path: str | os.PathLike[str], name: str | None = None, *, replace: bool = False
    ) -> BlueprintSummary:
        """Reads a file, and stores it under the name, or else under the file's."""
        from minefleet.blueprints.inline import read_inline
        from minefleet.blueprints.reading import read_blueprint

        name = (Path(path).stem if name is None else name).strip()
        if not (0 < len(name) <= MAX_NAME and name.isprintable()):
            raise BadInput(
                f"A blueprint's name should be 1 to {MAX_NAME} printable characters. Use --name."
            )
        if Path(path).suffix.lower() == ".json":
            written = InlineBlueprint.read(read_json(path), str(path))
            blueprint = read_inline(written, name, *any_game(FleetStores(self._database)))
        else:
            blueprint = read_blueprint(path, name, legacy_names)
        BlueprintStore(self._database).add(blueprint, replace=replace)
        return summary_of(blueprint)

    @explained
    def blueprints(self) -> list[BlueprintSummary]:
        store = BlueprintStore(self._database)
        return [summary_of(store.get(name)) for name in store.names()]

    @explained
    def blueprint(self, name: str) -> BlueprintReport:
        """With its materials, what storage lacks of them, and a picture."""
        from minefleet.blueprints.materials import bill_of_materials
        from minefleet.blueprints.picture import picture_of

        blueprint = BlueprintStore(self._database).get(name)
        items, unplaceable = bill_of_materials(blueprint, any_game(FleetStores(self._database))[0])
        return BlueprintReport(
            **dict(summary_of(blueprint)),
            materials=dict(items.most_common()),
            missing=dict((items - Counter(self.stock())).most_common()),
            unplaceable=dict(unplaceable.most_common()),
            picture=tuple(picture_of(blueprint)),
        )

    @explained
    def remove_blueprint(self, name: str) -> None:
        BlueprintStore(self._database).remove(name)
