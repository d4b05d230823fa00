"""Puts the web application together, and runs it."""

import os
import socket
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from minefleet.errors import BadInput, MinefleetError
from minefleet.fleet import Fleet
from minefleet.models.validation import explain_problems

from ..experiments.results_reader import ResultsReader
from . import api, crew_api
from .feed import Feed
from .guard import RequestGuard


def application(fleet: Fleet, password: str | None, is_stopping: Callable[[], bool]) -> FastAPI:
    app = FastAPI(
        title="minefleet",
        version=version("minefleet"),
        description="With a password, send it as `Authorization: Bearer PASSWORD`.",
        # Their pages load scripts from the internet.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={MinefleetError: _refuse, RequestValidationError: _refuse_request},
    )
    app.state.fleet = fleet
    database = fleet.stores.database
    app.state.reader = ResultsReader(redis_url=database.url, name=database.keys.fleet)
    app.state.feed = Feed(fleet, app.state.reader, is_stopping)
    app.include_router(api.router)
    app.include_router(crew_api.router)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(RequestGuard, password=password)
    return app


def serve(listener: socket.socket) -> None:
    try:
        fleet = Fleet.connect()
    except MinefleetError as error:
        sys.exit(str(error))
    with fleet:
        password = os.environ.get("MINEFLEET_WEB_PASSWORD")
        app = application(fleet, password, lambda: server.should_exit)
        config = uvicorn.Config(
            app, log_level="warning", ws="none", server_header=False, timeout_graceful_shutdown=3
        )
        server: uvicorn.Server = uvicorn.Server(config)
        server.run([listener])


async def _refuse(_: Request, error: MinefleetError) -> JSONResponse:
    # A message may quote half a surrogate pair, which JSON can carry and UTF-8 cannot.
    detail = str(error).encode(errors="replace").decode()
    return JSONResponse({"detail": detail}, 400 if isinstance(error, BadInput) else 503)


async def _refuse_request(request: Request, error: RequestValidationError) -> JSONResponse:
    problems = error.errors()
    if problems[0]["type"] == "json_invalid" or isinstance(error.body, bytes):
        detail = "The body should be JSON, sent with Content-Type: application/json."
    else:
        detail = explain_problems({**one, "loc": one["loc"][1:] or one["loc"]} for one in problems)
    return await _refuse(request, BadInput(detail))
