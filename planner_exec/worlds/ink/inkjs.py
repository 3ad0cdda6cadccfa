"""The compiler's one file of JavaScript, which no Python package ships."""

import hashlib
import os
import shutil
import subprocess
import sysconfig
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from planner_exec.core.errors import InputError
from planner_exec.core.text import one_line
from planner_exec.files.cache import cache_directory

VARIABLE = "PLANNER_EXEC_INKJS"
VERSION = "2.4.0"
_SHA256 = "23d707b76e9b759a25803c193da8e32e04f727dd13a54ed1df8a6a59dd909b9e"
_DOWNLOAD_SECONDS = 60


def cached_copy() -> Path:
    return cache_directory() / f"inkjs-{VERSION}" / "ink-full.js"


def compiler_file() -> Path:
    """The user's own copy, or else one that npm is asked for once."""
    if named := os.environ.get(VARIABLE):
        if not Path(named).is_file():
            raise InputError(f"{VARIABLE} names {named}, which is not a file")
        return Path(named)
    if not (path := cached_copy()).is_file():
        try:
            _download(path)
        except (OSError, KeyError, tarfile.TarError, subprocess.TimeoutExpired) as error:
            raise _missing(str(error)) from error
    return path


def _download(path: Path) -> None:
    npm = shutil.which("npm") or shutil.which("npm", path=sysconfig.get_path("scripts"))
    if npm is None:
        raise _missing("npm is not installed")
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        command = [npm, "pack", f"inkjs@{VERSION}", "--ignore-scripts", "--loglevel=error"]
        run = subprocess.run(command, cwd=scratch, capture_output=True, timeout=_DOWNLOAD_SECONDS)
        if run.returncode:
            raise _missing(one_line(run.stderr.decode(errors="replace"))[:200])
        with tarfile.open(Path(scratch, f"inkjs-{VERSION}.tgz")) as archive:
            member = archive.extractfile("package/dist/ink-full.js")
            script = member.read() if member else b""
        if hashlib.sha256(script).hexdigest() != _SHA256:
            raise _missing("the file that npm gave is not the released one")
        (whole := Path(scratch, path.name)).write_bytes(script)
        whole.replace(path)


def _missing(cause: str) -> InputError:
    return InputError(
        f"ink source needs the compiler inkjs {VERSION}, which could not be fetched ({cause}). "
        f"Save its ink-full.js as {cached_copy()}, or open the story's exported JSON instead"
    )
