"""A git checkout in which a coding agent has been at work."""

from tests.support.live import SAMPLES

AUTH = "".join(f"line {number}\n" for number in range(1, 51))
IDENTITY = ("-c", "user.name=Tester", "-c", "user.email=tester@example.com")


class Project:
    def __init__(self, machine, root):
        self.machine, self.root = machine, root

    @classmethod
    def new(cls, machine, root, files):
        root.mkdir(exist_ok=True)
        project = cls(machine, root)
        project.git("init", "-b", "main")
        project.commit(f"Start {root.name}", files)
        return project

    def git(self, *arguments, **options):
        return self.machine.run(["git", *IDENTITY, *arguments], cwd=self.root, **options).stdout

    def shell(self, script):
        return self.machine.shell(script, cwd=self.root).stdout

    def write(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, subject, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", subject)

    def clone(self, name, *options):
        self.git("clone", *options, self.root.as_uri(), self.root.parent / name)
        return Project(self.machine, self.root.parent / name)

    def hcom(self, *arguments, folder="", **options):
        return self.machine.hcom(*arguments, cwd=self.root / folder, **options)

    def create(self, *flags, **options):
        return self.hcom("bundle", "create", "Work", "--description", "Done", *flags, **options).stdout.strip()

    def cat(self, *arguments, **options):
        return self.hcom("bundle", "cat", *arguments, **options).stdout

    def start_luna(self):
        """With a real Claude Code transcript, in which she edits auth.py and NOTES.md."""
        transcript = self.root.parent / "transcript.jsonl"
        sample = (SAMPLES / "claude" / "transcript.jsonl").read_text()
        transcript.write_text(sample.replace("/home/user/project", str(self.root)))
        self.hcom("start", "--as", "luna", "--transcript", transcript)
        return transcript


def line_of(text, path):
    (line,) = [line for line in text.splitlines() if line.startswith((f"{path} (", f"{path}:"))]
    return line
