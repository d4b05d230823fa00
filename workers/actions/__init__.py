"""The handlers of the built-in actions, by subject as in minefleet/actions/."""

import pkgutil
from importlib import import_module


def load_handlers() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
