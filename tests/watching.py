"""Runs a program, and notes each use of the network by it and by its children."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache

# Python loads this into every child that is Python. It also sees names being looked up.
_SITECUSTOMIZE = """
import os, sys

def note(event, arguments):
    local = event == "socket.__new__" and arguments[1] == 1  # AF_UNIX
    if not local and event.startswith(("socket.__new__", "socket.getaddr", "socket.gethostby")):
        with open(os.environ["NETWORK_NOTES"], "a") as notes:
            print(event, file=notes)

sys.addaudithook(note)
"""
STRACE = ("strace", "--follow-forks", "--seccomp-bpf", "-qq", "--trace=socket,connect")
NO_NETWORK = ("unshare", "--map-root-user", "--net")


@cache
def works(prefix):
    return bool(shutil.which(prefix[0])) and not (
        subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode
    )


@dataclass
class Seen:
    status: int
    output: str
    errors: str
    network: list[str]
    """Even a socket that is made and never connected is here."""


def watch(command, folder, cut_off=True):
    """Where the system allows, the network is also cut, so that a failing test leaks nothing."""
    (folder := folder / "watch").mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(_SITECUSTOMIZE)
    notes, trace = folder / "notes", folder / "trace"
    for path in (notes, trace):
        path.write_text("")
    paths = [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "NETWORK_NOTES": str(notes)}
    if works(STRACE):
        command = [*STRACE, f"--output={trace}", *command]
    if cut_off and works(NO_NETWORK):
        command = [*NO_NETWORK, *command]
        # Importing virgule put this here, and the child has to do that for itself.
        environment.pop("ORT_DISABLE_TELEMETRY", None)
    done = subprocess.run(
        list(map(str, command)),
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
    calls = re.findall(r".*\bAF_(?:INET|PACKET).*", trace.read_text())
    return Seen(done.returncode, done.stdout, done.stderr, notes.read_text().split() + calls)
