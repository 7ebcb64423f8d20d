"""Folds entries into exchanges the way the server stores them."""

import json
from pathlib import Path

from hcom_cli.transcripts.session_file import read_new

SAMPLES = Path(__file__).parents[2] / "samples"


def catch_up(tool, path, stored, cursor=None):
    for entries, reached in read_new(tool, str(path), cursor):
        for entry in entries:
            stored.setdefault(entry["exchange"], {}).setdefault(entry["key"], {}).update(entry)
        cursor = json.loads(json.dumps(reached))
    return cursor


def exchanges(tool, path):
    stored = {}
    catch_up(tool, path, stored)
    return [list(exchange.values()) for exchange in stored.values()]


def steps(exchange, kind):
    return [step for step in exchange if step["kind"] == kind]


def texts(exchange, kind):
    return [step["text"] for step in steps(exchange, kind)]


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write(folder, session):
    path = folder / "session.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in session))
    return str(path)


def read_back(api, tool, path, detail="full"):
    """Uploads the file line by line and then whole, as a live session and a repeat do. Returns the stored exchanges."""
    path, cursor, end = Path(path), None, 0
    for line in path.read_bytes().splitlines(keepends=True):
        end += len(line)
        for entries, reached in read_new(tool, str(path), cursor, end):
            api.upload(*entries)
            cursor = json.loads(json.dumps(reached))
    stored = api.get(f"agents/{api.name}/transcript/", detail=detail)["results"]
    for entries, _ in read_new(tool, str(path), None):
        api.upload(*entries)
    assert api.get(f"agents/{api.name}/transcript/", detail=detail)["results"] == stored
    return stored


def words(exchange):
    return [one["text"] for one in exchange.get("words", [])]
