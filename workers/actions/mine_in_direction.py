from minefleet.actions.mining import MineInDirection
from minefleet.plugins import handler

from ..context import JobContext
from ..skills.mining.harvesting import collected_text, mining_job
from ..skills.mining.tunnelling import Tunnel


@handler(MineInDirection)
def run(context: JobContext, action: MineInDirection) -> str:
    def report() -> None:
        message = (
            f"Advanced {tunnel.advanced} of {action.count} blocks, and mined {harvester.mined}."
        )
        context.advance(message, advanced=tunnel.advanced, mined=harvester.mined)

    context.data["advanced"] = 0
    with mining_job(context, force=action.force, collect=action.collect) as harvester:
        tunnel = Tunnel(harvester, action.direction, report)
        tunnel.extend(action.count)
    way = f"{tunnel.advanced} blocks towards {action.direction}"
    return f"Advanced {way}, mined {harvester.mined}{collected_text(context)}"
