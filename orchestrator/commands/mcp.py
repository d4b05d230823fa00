"""`mcp`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from minefleet.models.validation import expand_home


def mcp(
    home: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="The fleet's .minefleet folder, if it is not in this one."),
    ] = None,
) -> None:
    """Serve the fleet to an MCP client, over stdin and stdout."""
    from ..mcp.server import serve

    serve(home and expand_home(home))
