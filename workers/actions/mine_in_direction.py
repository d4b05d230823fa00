from minefleet.actions.mining import MineInDirection

from ..skills.mining import haul, mining_job
from ..skills.tunnelling import Tunnel
from ..work import Work


def run(work: Work, action: MineInDirection) -> str:
    def report() -> None:
        message = f"Advanced {tunnel.advanced} of {action.count} blocks, and mined {miner.mined}."
        work.advance(message, advanced=tunnel.advanced, mined=miner.mined)

    work.data["advanced"] = 0
    with mining_job(work, force=action.force, collect=action.collect) as miner:
        tunnel = Tunnel(miner, action.direction, report)
        tunnel.extend(action.count)
    way = f"{tunnel.advanced} blocks towards {action.direction}"
    return f"Advanced {way}, mined {miner.mined}{haul(work)}"
