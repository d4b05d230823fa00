"""Kills every process of a running experiment with -9, and runs it again. `make resume`."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from minefleet.local.launch import shut_down
from minefleet.orchestrator.experiments.results_reader import ResultsReader
from support.shell import ROOT, Shell
from support.stage import until


def kill_and_resume(shell, file, name, before_kill=lambda: None, after_kill=lambda: None):
    """Returns the scored trials and the other attempts."""
    reader, results = ResultsReader(shell.home.path), shell.folder / "results" / name
    command = "experiment", "run", file, "--parallel", 2

    def is_halfway():
        found = reader.experiments()
        return found and found[0].done >= found[0].total // 2 and found[0].running

    try:
        first = shell.start(*command)
        until(is_halfway, 900)
        before_kill()
        before = [one for one in reader.standing(name).attempts if one.is_scored]
        while victims := shell.processes():
            # Redis wipes the mark from its environment.
            with suppress(psutil.Error):
                victims += [child for process in victims for child in process.children()]
            # Frozen first, so that none lives to see another die and tidy up.
            for act in (psutil.Process.suspend, psutil.Process.kill):
                for process in victims:
                    with suppress(psutil.Error):
                        act(process)
            first.wait()
        assert reader.experiments()[0].state == "interrupted"
        after_kill()
        second = shell.start(*command)
        _, told = second.communicate(timeout=1800)
        assert second.returncode == 0, told
        until(lambda: not shell.processes())
    finally:
        shut_down(reader.daemon_home)
    trials, others = (
        [json.loads(line) for line in (results / file).read_text().splitlines()]
        for file in ("trials.jsonl", "unscored.jsonl")
    )
    slots = [(one["task"], one["condition"], one["seed"], one["repeat"]) for one in trials]
    assert sorted(slots) == sorted(reader.standing(name).outline.slots())
    assert [one.number for one in before] == [one["number"] for one in trials[: len(before)]]
    return trials, others


def main():
    with tempfile.TemporaryDirectory() as folder, Shell(Path(folder)) as shell:
        trials, others = kill_and_resume(shell, ROOT / "config/experiments/first.toml", "first")
    assert len(trials) == 18
    print(f"{len(trials)} trials, each once. Not scored: {[one['code'] for one in others]}.")


if __name__ == "__main__":
    main()
