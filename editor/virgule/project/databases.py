"""What the SQLite files in the data folder share."""

import sqlite3
from pathlib import Path


def is_damage(error: BaseException | None) -> bool:
    """Tell a fault of the file itself from one that may pass, such as a lock or a full disk."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def delete_database(path: Path) -> None:
    """Its rollback journal can hold text too."""
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
