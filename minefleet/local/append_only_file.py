"""Repairs Redis's append-only file (AOF) after a power failure, and explains any other damage.

A file system may store a file's new length before its new bytes, which then read as zeros. Redis
syncs each write before it answers, so those bytes were never confirmed to anybody. Damage in any
other place is left to the user: cutting there would drop confirmed writes, such as a job's claim.
"""

import re
import shlex
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from minefleet.errors import SetupError
from minefleet.local.notices import leave_notice

_BLOCK_BYTES = 1024 * 1024
_KEPT_BACKUPS = 5
_LONGEST_HEADER = len("$536870912\r")


def zero_tail(directory: Path) -> int:
    """How many zero bytes end the file. A whole file ends in a line break."""
    if not (path := _last_file(directory)):
        return 0
    size = end = path.stat().st_size
    with path.open("rb") as file:
        while end:
            start = file.seek(max(0, end - _BLOCK_BYTES))
            if data := file.read(end - start).rstrip(b"\0"):
                return size - start - len(data)
            end = start
    return size


def repair_tail(directory: Path) -> None:
    """Redis itself drops the half-written command that may come before the zeros."""
    if not (zeros := zero_tail(directory)) or not (path := _last_file(directory)):
        return
    backup = directory / "backups" / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{path.name}"
    try:
        backup.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, backup)
    except OSError as error:
        backup.unlink(missing_ok=True)
        raise SetupError(
            f"{path} needs a repair, and its backup in {backup.parent} failed: {error.strerror}. "
            "Free space on that disk, and start again."
        ) from None
    with path.open("r+b") as file:
        file.truncate(path.stat().st_size - zeros)
    for old in sorted(backup.parent.glob("*.aof"))[:-_KEPT_BACKUPS]:
        old.unlink()
    leave_notice(
        directory,
        f"Repaired Redis's append-only file: it ended in {zeros:,} zero bytes, as after a power "
        f"cut. They were removed, and everything before them is kept. The backup is {backup}.",
    )


def damage(directory: Path, redis_server: Path) -> str | None:
    """What to tell the user if Redis's own checker finds damage in the files. It only reads."""
    manifest = _manifest(directory)
    if not manifest.exists():
        return None
    # The server and its checker are one program, which looks at the name that it was called by.
    command = ["redis-check-aof", str(manifest)]
    checked = subprocess.run(command, executable=redis_server, capture_output=True)
    if checked.returncode == 0 or _is_only_cut_short(checked.stdout):
        return None
    fix = shlex.join([str(redis_server.with_name("redis-check-aof")), "--fix", str(manifest)])
    return (
        f"Redis's append-only file in {manifest.parent} is damaged. Restore that folder from a "
        f"backup. Or copy it, then run `{fix}`: that drops everything after the damage, so jobs "
        "that had already run may be queued again."
    )


def _is_only_cut_short(report: bytes) -> bool:
    """The checker also objects to a half-written last command, which Redis drops by itself."""
    if re.search(rb"Expected to read|Reached EOF", report):
        return True
    # Where the cut is between two lines of a command, it names no error.
    if re.search(rb"diff=[1-9]", report) and not re.search(rb"0x +\w+: |format error", report):
        return True
    found = re.search(rb"0x *(\w+): Expected \\r\\n.*size=(\d+)", report, re.DOTALL)
    return bool(found and int(found[2]) - int(found[1], 16) <= _LONGEST_HEADER)


def _manifest(directory: Path) -> Path:
    return directory / "appendonlydir" / "appendonly.aof.manifest"


def _last_file(directory: Path) -> Path | None:
    """The file that Redis appends to. A manifest's line reads `file NAME seq 1 type i`."""
    manifest = _manifest(directory)
    lines = manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else []
    names = [words[1] for words in map(str.split, lines) if words[4:6] == ["type", "i"]]
    path = manifest.with_name(names[-1]) if names else None
    return path if path and path.is_file() else None
