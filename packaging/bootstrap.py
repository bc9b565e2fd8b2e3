"""Sets Virgule up inside a clone, with nothing but Python, and then runs it.

python3 packaging/bootstrap.py demo          open the sample interview
python3 packaging/bootstrap.py test [...]    run the tests; the rest goes to pytest
python3 packaging/bootstrap.py app [-o DIR]  build the stand-alone app
python3 packaging/bootstrap.py install [EXTRA...]
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from system_libraries import provide_system_libraries

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: object) -> None:
    if status := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(status)


def install(extras: list[str]) -> None:
    """Install into .venv, unless it already has these extras of this pyproject.toml."""
    provide_system_libraries(for_tests="test" in extras, for_app="app" in extras)
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    record = ENVIRONMENT / "installed.txt"
    wanted = {f"{digest}:{extra}" for extra in ("", *extras)}
    installed = set(record.read_text().split()) if record.exists() else set()
    if wanted <= installed:
        return
    print("Installing Virgule into .venv. The first time takes a few minutes.", file=sys.stderr)
    if not installed:
        run(sys.executable, "-m", "venv", ENVIRONMENT)
    run(
        PYTHON, "-m", "pip", "install", "--quiet", "-e", f".[{','.join(extras)}]" if extras else "."
    )
    record.write_text("\n".join(installed | wanted))


def main() -> None:
    if not (3, 11) <= sys.version_info < (3, 15):
        sys.exit("Virgule needs Python 3.11 to 3.14.")
    task, *rest = sys.argv[1:] or [""]
    if task == "demo":
        install([])
        run(PYTHON, "-m", "virgule", "--demo")
    elif task == "test":
        install(["test"])
        # The tests write their examples in UTF-8, which is not the default on Windows.
        run(PYTHON, "-X", "utf8", "-m", "pytest", *rest)
    elif task == "app":
        install(["app"])
        run(PYTHON, ROOT / "packaging/app/build.py", *rest)
    elif task == "install":
        install(rest)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
