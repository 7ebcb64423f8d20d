"""Writes a session as Claude Code does."""

from datetime import UTC, datetime, timedelta

from tests.cli.transcripts.session_files import write

REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


class ClaudeSession:
    def __init__(self, name="r"):
        self.name, self.records, self.tip = name, [], None

    def add(self, type, **fields):
        uuid = f"{self.name}{len(self.records)}"
        when = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=len(self.records))
        self.records.append(
            {"type": type, "uuid": uuid, "parentUuid": self.tip, "timestamp": when.isoformat(), **fields}
        )
        self.tip = uuid
        return uuid

    def user(self, content, **fields):
        return self.add("user", message={"content": content}, **fields)

    def say(self, text, **fields):
        return self.add("assistant", message={"content": [{"type": "text", "text": text}]}, **fields)

    def ask(self, tool, arguments):
        key = f"call-{self.name}{len(self.records)}"
        self.add("assistant", message={"content": [{"type": "tool_use", "id": key, "name": tool, "input": arguments}]})
        return key

    def call(self, tool, arguments, output="ok", *, failed=False, details=None):
        result = {
            "type": "tool_result",
            "tool_use_id": self.ask(tool, arguments),
            "content": output,
            "is_error": failed,
        }
        self.user([result], toolUseResult=details)

    def edit(self, path):
        self.call("Edit", {"file_path": path, "old_string": "old", "new_string": "new"})

    def todos(self, **statuses):
        self.call("TodoWrite", {"todos": [{"content": text, "status": status} for text, status in statuses.items()]})

    def queue(self, operation, content=None):
        self.records.append({"type": "queue-operation", "operation": operation, "content": content})

    def write(self, folder):
        return write(folder, self.records)
