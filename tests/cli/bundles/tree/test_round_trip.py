import shutil
from itertools import count

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.cli.bundles.tree.pair import everything, head, working_tree

# Each of the first names is also a folder of another, so that files and folders swap.
PATHS = st.sampled_from(["a", "a/b", "a/b/c", "auth.py", "src", "src/app.py", 'é "x"\n\\y', "-rf *", ":(top)"])
TEXTS = st.sampled_from([b"", b"one\n", b"one\r\ntwo", b"caf\xe9\n", "wide\n".encode("utf-16"), b"[masked]\n"])
STEPS = st.one_of(
    st.tuples(st.just("write"), PATHS, TEXTS),
    st.tuples(st.just("track_binary"), PATHS),
    st.tuples(st.just("link"), PATHS, st.sampled_from(["auth.py", "../outside", ".git"])),
    st.tuples(st.just("delete"), PATHS),
    st.tuples(st.just("rename"), PATHS, PATHS),
    st.tuples(st.just("flip_mode"), PATHS),
    st.tuples(st.sampled_from(["stage", "commit"])),
)


class Editor:
    def __init__(self, project):
        self.project, self.root = project, project.root

    def _is_there(self, path):
        parents = (self.root / path).relative_to(self.root).parents[:-1]
        has_folders = not any((self.root / parent).is_symlink() for parent in parents)
        return has_folders and ((self.root / path).exists() or (self.root / path).is_symlink())

    def _make_room(self, path):
        for parent in reversed((self.root / path).relative_to(self.root).parents[:-1]):
            if (self.root / parent).is_symlink() or (self.root / parent).is_file():
                (self.root / parent).unlink()
        self.delete(path)
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        return self.root / path

    def write(self, path, data):
        self._make_room(path).write_bytes(data)

    def track_binary(self, path):
        self.write(path, b"\0\x81\xff" + path.encode())
        self.stage()

    def link(self, path, target):
        self._make_room(path).symlink_to(target)

    def delete(self, path):
        if self._is_there(path):
            place = self.root / path
            shutil.rmtree(place) if place.is_dir() and not place.is_symlink() else place.unlink()

    def rename(self, path, to):
        if self._is_there(path):
            moved = (self.root / path).rename(self.root.parent / "moving")
            moved.rename(self._make_room(to))
            # An untracked binary file would rightly stay out.
            if any(
                b"\0\x81" in one.read_bytes()
                for one in [self.root / to, *(self.root / to).glob("**/*")]
                if self._is_plain(one)
            ):
                self.stage()

    def _is_plain(self, place):
        return place.is_file() and place.resolve() == place

    def flip_mode(self, path):
        if self._is_plain(place := self.root / path):
            place.chmod(place.stat().st_mode ^ 0o111)

    def stage(self):
        self.project.git("add", "--all")

    def commit(self):
        self.project.commit("Step\n\nWith a body.", {})


def test_after_any_steps_a_fresh_clone_gets_the_same_commits_and_tree(pair):
    numbers = count()

    @settings(max_examples=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.lists(STEPS, min_size=4, max_size=14), st.booleans())
    def check(steps, changed):
        number = next(numbers)
        pair.author, pair.reader = (pair.origin.clone(f"{who}{number}") for who in ("author", "reader"))
        pair.client.start(f"luna{number}")
        editor = Editor(pair.author)
        for name, *arguments in steps:
            getattr(editor, name)(*arguments)
        untouched = everything(pair.author)
        pair.hand_off(changed=changed)
        assert everything(pair.author) == untouched
        assert not pair.apply().needs_attention
        assert (head(pair.reader), working_tree(pair.reader)) == (head(pair.author), working_tree(pair.author))
        applied = everything(pair.reader)
        assert not pair.apply().changed
        assert everything(pair.reader) == applied

    check()
