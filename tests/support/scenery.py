"""Things to build on a stage."""

from dataclasses import dataclass


def tree(stage, x, z, wood="oak", height=5):
    top = 63 + height
    stage.fill((x - 2, top - 1, z - 2), (x + 2, top, z + 2), f"{wood}_leaves")
    stage.fill((x - 1, top + 1, z - 1), (x + 1, top + 1, z + 1), f"{wood}_leaves")
    stage.fill((x, 64, z), (x, top, z), f"{wood}_log")


@dataclass
class House:
    stage: object
    blocks: dict

    def is_whole(self):
        return all(self.stage.holds(*cell, block) for cell, block in self.blocks.items())


def log_house(stage, x, z):
    """Five by five from this corner, with a closed door in the middle of its west wall."""
    stage.fill((x, 64, z), (x + 4, 67, z + 4), "oak_log")
    stage.fill((x + 1, 64, z + 1), (x + 3, 66, z + 3), "air")
    blocks = {
        (x + dx, y, z + dz): "oak_log"
        for dx in range(5)
        for dz in range(5)
        for y in range(64, 68)
        if y == 67 or {dx, dz} & {0, 4}
    }
    for y, half in ((64, "lower"), (65, "upper")):
        blocks[x, y, z + 2] = f"oak_door[facing=east,half={half},open=false]"
        stage.set(x, y, z + 2, blocks[x, y, z + 2])
    return House(stage, blocks)


def pool(stage, first, last):
    """Water in a basin whose walls let none out."""
    low = tuple(part - 1 for part in first)
    stage.fill(low, (last[0] + 1, last[1], last[2] + 1), "stone")
    stage.fill(first, last, "water")


def corridor(stage, length, depth=1):
    """One wide and three high, from the plot's middle to the east, in bedrock that goes so deep."""
    stage.fill((-1, 63 - depth, -1), (length + 1, 63, 1), "bedrock")
    stage.fill((-1, 63, -1), (length + 1, 67, 1), "bedrock hollow")
