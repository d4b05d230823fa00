"""The NAME of the `experiment` subcommands, for which the experiment's file can stand."""

from pathlib import Path


def experiment_name(given: str) -> str:
    if given.lower().endswith(".toml") and Path(given).is_file():
        from ..experiments.spec.experiment import read_experiment

        return read_experiment(given).name
    return given
