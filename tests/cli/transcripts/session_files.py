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
