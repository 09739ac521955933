"""Saves, resets and prints the database. It leaves Django out so as to start quickly."""

import argparse
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

# Times and sessions are left out: they differ between two passes that did the same things.
# Django 2.2 logs a changed field as "in_stock", and later versions as "In stock".
DUMPED = {
    "author": "SELECT * FROM library_author ORDER BY id",
    "book": "SELECT * FROM library_book ORDER BY id",
    "log": """
        SELECT username, model, object_id, object_repr,
               lower(replace(change_message, '_', ' ')) AS change_message,
               CASE action_flag WHEN 1 THEN 'add' WHEN 2 THEN 'change' ELSE 'delete' END AS action
        FROM django_admin_log AS log
        JOIN auth_user ON auth_user.id = user_id
        JOIN django_content_type ON django_content_type.id = content_type_id
        ORDER BY log.id
    """,
}


def open_existing(path: Path) -> closing[sqlite3.Connection]:
    if not path.exists():
        sys.exit(f"{path} is missing: start the app first")
    return closing(sqlite3.connect(path))


def copy(source: Path, destination: Path) -> None:
    """Unlike a file copy, a backup takes SQLite's locks, so the server can keep running."""
    with open_existing(source) as reader, closing(sqlite3.connect(destination)) as writer:
        reader.backup(writer)


def dump(path: Path) -> None:
    with open_existing(path) as database:
        database.row_factory = sqlite3.Row
        for kind, query in DUMPED.items():
            for row in database.execute(query):
                print(kind, json.dumps(dict(row), ensure_ascii=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["save", "reset", "dump"])
    parser.add_argument("data", type=Path, help="the folder that holds the database")
    arguments = parser.parse_args()
    live = arguments.data / "live.sqlite3"
    pristine = arguments.data / "pristine.sqlite3"

    if arguments.action == "save":
        copy(live, pristine)
    elif arguments.action == "reset":
        copy(pristine, live)
    else:
        dump(live)


if __name__ == "__main__":
    main()
