"""An author and a reader, each with a clone of one origin. The client runs in this process, for speed."""

import os
import shutil

from hcom_cli.bundles.api import Bundles
from tests.cli.bundles.project import Project


class Pair:
    def __init__(self, server, origin):
        self.server, self.origin = server, origin
        self.client = server.client()

    def start(self, files=None):
        """Commits these files in the origin, makes both clones, and starts luna in the author's."""
        if files:
            self.origin.commit("Before", files)
        self.author, self.reader = self.origin.clone("author"), self.origin.clone("reader")
        self.start_luna()
        return self.author, self.reader

    def start_luna(self):
        self.client.start("luna", directory=str(self.author.root))

    def hand_off(self, **options):
        made = Bundles(self.client, self.author.root).hand_off({"title": "Work", "description": "Half done"}, **options)
        self.id, self.warnings = made["bundle_id"], "\n".join(made["warnings"])
        return self.id

    def hand_off_and_leave(self, **options):
        """The author's checkout is then out of reach, as on another machine."""
        self.hand_off(**options)
        self.author = Project(self.server, self.author.root.rename(self.author.root.with_name("elsewhere")))

    def apply(self, **options):
        return Bundles(self.client, self.reader.root).apply(self.id, **options)

    def cat(self):
        return Bundles(self.client, self.reader.root).cat(self.id)


def working_tree(project):
    """The id of the tree that `git add --all` would give. The real index is left alone."""
    index = project.root.parent / "scratch-index"
    index.unlink(missing_ok=True)
    if (real := project.root / project.git("rev-parse", "--git-path", "index").strip()).exists():
        shutil.copy2(real, index)
    project.git("add", "--all", env={"GIT_INDEX_FILE": str(index)})
    return project.git("write-tree", env={"GIT_INDEX_FILE": str(index)})


def everything(project):
    """All that a user could see change: files, links and modes, the index, and the refs."""
    paths = (path for path in project.root.rglob("*") if ".git" not in path.relative_to(project.root).parts)
    files = {
        path: (
            path.lstat().st_mode,
            os.fsencode(path.readlink()) if path.is_symlink() else path.is_file() and path.read_bytes(),
        )
        for path in paths
    }
    return files, project.git("ls-files", "--stage"), project.git("for-each-ref"), project.git("status", "--short")


def head(project):
    return project.git("rev-parse", "HEAD").strip()


def read(project, path):
    return (project.root / path).read_bytes().decode()
