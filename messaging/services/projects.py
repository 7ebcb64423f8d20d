"""Which project a repository is, and the names of projects."""

import re
from itertools import count
from typing import NamedTuple

from messaging import limits
from messaging.lib.errors import Refused
from messaging.models import Project, ProjectKey
from messaging.redaction.withholding import withhold
from messaging.secrets.masking import mask_typed

_NAME = re.compile(rf"\w[\w.-]{{0,{limits.PROJECT_NAME_LENGTH - 1}}}")
_ROOM_FOR_A_NUMBER = 6


class ProjectClues(NamedTuple):
    """What a client says of its project. An empty name means that it is in none."""

    name: str
    origin: str = ""
    root: str = ""

    @property
    def keys(self) -> list[str]:
        """The surer first."""
        return [f"{kind}:{value}" for kind, value in (("origin", self.origin), ("root", self.root)) if value]


def screen_project(project: str | None, repository: dict[str, str] | None) -> ProjectClues | None:
    """Call before taking the write lock. A name that was typed is refused if it is unfit; a repository's is mended."""
    if project:
        if not _NAME.fullmatch(name := project.strip().lower()) or _screened(project) != project:
            hint = f"Use up to {limits.PROJECT_NAME_LENGTH} letters, digits, '-', '_' or '.', and no credential."
            raise Refused("bad_project", f"{_screened(project)[:80]!r} cannot be a project's name.", hint)
        return ProjectClues(name)
    if repository:
        return screen_repository(repository)
    return None if project is None else ProjectClues("")


def screen_repository(repository: dict[str, str]) -> ProjectClues:
    name = re.sub(r"[^\w.]+", "-", _screened(repository["name"]).lower())
    name = name[: limits.PROJECT_NAME_LENGTH - _ROOM_FOR_A_NUMBER].strip("-.") or "project"
    return ProjectClues(name, repository.get("origin", ""), repository.get("root", ""))


def _screened(text: str) -> str:
    return mask_typed(withhold(text)).text


def find_project(clues: ProjectClues) -> Project:
    """Not yet stored, if it is new."""
    known = ProjectKey.objects.select_related("project").in_bulk(clues.keys)
    for key in clues.keys:
        if key in known:
            return known[key].project
    namesake = Project.objects.filter(name=clues.name).first()
    # Only two different first commits show that two repositories of one name are unrelated. A shallow clone has none.
    if not (namesake and clues.root and namesake.keys.filter(key__startswith="root:").exists()):
        return namesake or Project(name=clues.name)
    taken = set(Project.objects.filter(name__startswith=clues.name).values_list("name", flat=True))
    return Project(name=next(name for number in count(2) if (name := f"{clues.name}-{number}") not in taken))


def store_project(clues: ProjectClues) -> Project:
    """Call inside `writing()`."""
    project = find_project(clues)
    if not project.pk:
        project.save()
    ProjectKey.objects.bulk_create([ProjectKey(key, project.pk) for key in clues.keys], ignore_conflicts=True)
    return project
