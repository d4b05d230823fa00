import time

from minefleet.actions.mining import MineByType
from minefleet.game.blocks import is_air, is_log
from minefleet.results import Code

from ..body import resumed
from ..failure import Failure
from ..skills.felling import Woodcutter
from ..skills.mining import haul, mining_job
from ..skills.quarry import Area, Quarry
from ..work import Work

_TEAMMATE_SECONDS = 10
"""How long to wait for blocks that teammates have claimed, in case they leave them."""


def run(work: Work, action: MineByType) -> str:
    with mining_job(work, force=action.force, collect=action.collect) as miner:
        names = [name for name in work.names.blocks(action.block_type) if not is_air(name)]
        if not names:
            raise Failure(Code.NO_BLOCK, "Air cannot be mined.", "Name a solid block.")
        # Where the name stands for several kinds, the user's own word says it best.
        what = names[0] if all(name.endswith(names[0]) for name in names) else action.block_type
        quarry = (Woodcutter if all(map(is_log, names)) else Quarry)(miner, names)
        area = Area(work.before.position.block, action.radius, action.direction)
        mined_at = time.monotonic()
        while miner.mined < action.count:
            if quarry.mine_one(area):
                work.advance(f"Mined {miner.mined} of {action.count} {what}.", mined=miner.mined)
                mined_at = time.monotonic()
            elif quarry.is_contested and time.monotonic() < mined_at + _TEAMMATE_SECONDS:
                resumed(work.body.pause)(0.3)
                quarry.look_anew()
            else:
                raise quarry.why_none(area, what)
        if isinstance(quarry, Woodcutter):
            quarry.climb_down()
    return f"Mined {miner.mined} {what}{haul(work)}"
