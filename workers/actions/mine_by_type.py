import time

from minefleet.actions.mining import MineByType
from minefleet.game.blocks import is_air, is_log
from minefleet.models.results import Code
from minefleet.plugins import Failure, handler

from ..bot.client import resumed
from ..context import JobContext
from ..skills.mining.block_miner import Area, BlockMiner
from ..skills.mining.harvesting import collected_text, mining_job
from ..skills.mining.woodcutting import Woodcutter

_TEAMMATE_SECONDS = 10
"""How long to wait for blocks that teammates have claimed, in case they leave them."""


@handler(MineByType)
def run(context: JobContext, action: MineByType) -> str:
    with mining_job(context, force=action.force, collect=action.collect) as harvester:
        names = [name for name in context.names.blocks(action.block_type) if not is_air(name)]
        if not names:
            raise Failure(Code.NO_BLOCK, "Air cannot be mined.", "Name a solid block.")
        # Where the name stands for several kinds, the user's own word says it best.
        what = names[0] if all(name.endswith(names[0]) for name in names) else action.block_type
        miner = (Woodcutter if all(map(is_log, names)) else BlockMiner)(harvester, names)
        area = Area(context.before.position.block, action.radius, action.direction)
        mined_at = time.monotonic()
        while harvester.mined < action.count:
            if miner.mine_one(area):
                context.advance(
                    f"Mined {harvester.mined} of {action.count} {what}.", mined=harvester.mined
                )
                mined_at = time.monotonic()
            elif miner.is_contested and time.monotonic() < mined_at + _TEAMMATE_SECONDS:
                resumed(context.client.pause)(0.3)
                miner.retry_unreached()
            else:
                raise miner.why_none(area, what)
        if isinstance(miner, Woodcutter):
            miner.climb_down()
    return f"Mined {harvester.mined} {what}{collected_text(context)}"
