from django.db import models

from bundles import limits
from messaging.models import Agent, Device, Event, Exchange

# A path's last part, in SQL that both databases know. It has no parameters, or SQLite would not use its index.
FILE_NAME = models.Func(
    "path",
    template="substr(%(expressions)s, length(rtrim(%(expressions)s, replace(%(expressions)s, '/', ''))) + 1)",
    output_field=models.TextField(),
)


class Content(models.Model):
    """Screened bytes, stored once however many bundles hold them: a file, a diff, a commit, or an exchange as JSON."""

    sha256 = models.CharField(primary_key=True, max_length=64)
    data = models.BinaryField()
    size = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.sha256


class ContentWords(models.Model):
    """Each word of a content that a bundle holds, for the search index."""

    content = models.OneToOneField(Content, models.CASCADE, related_name="+")
    words = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "content words"


class Omission(models.TextChoices):
    """Why a file's text is not in its bundle."""

    ABSENT = "absent", "not found"
    SECRET = "secret", "a key or .env file"
    IGNORED = "ignored", "git ignores it"
    BINARY = "binary", "not text"
    OVERSIZED = "oversized", f"larger than {limits.FILE_BYTES // limits.MIB} MiB"
    UNSENT = "unsent", "its text was not sent"
    REDACTED = "redacted", "redacted by a moderator"
    ENCRYPTED = "encrypted", "git encrypts it"
    SPARSE = "sparse", "outside its author's sparse checkout"
    # The rest apply to a working tree only.
    CREDENTIAL = "credential", "a binary file that holds a credential"
    LFS = "lfs", "Git LFS stores it"
    SUBMODULE = "submodule", "a submodule, or another repository"
    OLDER = "older", "untracked, and older than the agent's work"
    TOO_MANY = "too_many", "one of too many untracked files"
    BAD_NAME = "bad_name", "its name is too long, or not UTF-8"


class Upload(models.Model):
    """A device's proof that it has the bytes with this hash, and what they became once masked: nothing, if not text."""

    device = models.ForeignKey(Device, models.CASCADE, related_name="+")
    sha256 = models.CharField(max_length=64)
    content = models.ForeignKey(Content, models.CASCADE, null=True, related_name="uploads")
    masked = models.PositiveIntegerField(default=0)
    unused_since = models.DateTimeField(null=True, db_index=True, help_text="Empty once a bundle holds it.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_upload_per_device", fields=["sha256", "device"])]


class Bundle(models.Model):
    id = models.CharField(primary_key=True, max_length=15)
    event = models.OneToOneField(Event, models.PROTECT, related_name="bundle")
    title = models.CharField(max_length=limits.TITLE_LENGTH)
    description = models.TextField()
    created_by = models.CharField(max_length=200)
    author_kind = models.CharField(max_length=10)
    created_at = models.DateTimeField(db_index=True)
    # The agent behind the author, also when that is an external name. Empty for an imported bundle.
    agent = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, related_name="bundles", db_index=False)
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="children")
    depth = models.PositiveSmallIntegerField(default=1)
    refs = models.JSONField(help_text="Lists of strings under events, files and transcript.")
    checkout = models.JSONField(default=dict, blank=True, help_text="Where the files came from: commit, branch, root.")
    tree = models.JSONField(null=True, blank=True, help_text="If it carries a working tree: head and unlisted.")
    opening = models.JSONField(
        null=True, blank=True, help_text="What its opening needs besides exchanges. Empty if it has none."
    )
    transcript_of = models.CharField(max_length=200, blank=True)
    file_count = models.PositiveIntegerField(default=0)
    event_count = models.PositiveIntegerField(default=0)
    exchange_count = models.PositiveIntegerField(default=0)
    size = models.PositiveIntegerField(
        default=0, help_text="Bytes of description, files, diffs, exchanges and messages."
    )
    imported = models.BooleanField(default=False)
    redacted = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(name="bundles_by_agent", fields=["agent", "event"]),
            models.Index(name="bundles_by_author", fields=["created_by", "event"]),
        ]
        constraints = [
            models.CheckConstraint(
                name="depth_follows_parent",
                condition=models.Q(parent__isnull=True, depth=1) | models.Q(parent__isnull=False, depth__gt=1),
            )
        ]

    def __str__(self) -> str:
        return f"{self.id}: {self.title}"


class GitStatus(models.TextChoices):
    MODIFIED = "modified"
    ADDED = "added"
    DELETED = "deleted"
    UNTRACKED = "untracked"
    CONFLICTED = "conflicted"


class BundleFile(models.Model):
    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="files", db_index=False)
    path = models.CharField(max_length=limits.PATH_LENGTH, help_text="From the checkout's root; absolute if outside.")
    given = models.CharField(max_length=limits.PATH_LENGTH, help_text="As its author named it.")
    line_ranges = models.JSONField(default=list, blank=True)
    size = models.PositiveBigIntegerField(null=True, blank=True, help_text="Empty if the file was not found.")
    lines = models.PositiveBigIntegerField(default=0)
    modified_at = models.DateTimeField(null=True, blank=True)
    executable = models.BooleanField(default=False)
    sha256 = models.CharField(max_length=64, blank=True, help_text="Of the original, before masking.")
    lf_sha256 = models.CharField(max_length=64, blank=True, help_text="The same, with CRLF read as LF.")
    git_status = models.CharField(max_length=10, choices=GitStatus, blank=True)
    content = models.ForeignKey(Content, models.PROTECT, null=True, blank=True, related_name="files")
    diff = models.ForeignKey(Content, models.PROTECT, null=True, blank=True, related_name="diffs")
    omitted = models.CharField(max_length=10, choices=Omission, blank=True)
    masked = models.PositiveIntegerField(default=0, help_text="Credentials masked in the saved copy.")

    class Meta:
        indexes = [models.Index(FILE_NAME, "bundle", name="bundle_files_by_name")]
        constraints = [
            models.UniqueConstraint(name="one_row_per_path", fields=["bundle", "path"]),
            models.CheckConstraint(
                name="saved_or_says_why",
                condition=models.Q(content__isnull=False, omitted="")
                | (models.Q(content__isnull=True) & ~models.Q(omitted="")),
            ),
        ]

    def __str__(self) -> str:
        return self.path


class BundleCommit(models.Model):
    """A commit of a handoff's working tree. Rows are in git's order, parents first."""

    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="commits")
    commit_id = models.CharField(max_length=64)
    parents = models.JSONField(default=list, blank=True)
    content = models.ForeignKey(Content, models.PROTECT, null=True, blank=True, related_name="commits")
    masked = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.commit_id


class BundleChange(models.Model):
    """What a path became, in a commit or after the last one. A whole version and no patch, so that it can be masked."""

    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="changes")
    commit_id = models.CharField(max_length=64, blank=True, help_text="Empty if it is not committed.")
    path = models.CharField(max_length=limits.PATH_LENGTH)
    mode = models.CharField(max_length=6, blank=True, help_text="As git writes it. Empty if the path was deleted.")
    blob = models.CharField(max_length=64, blank=True, help_text="Git's id, in place of content that the base has.")
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True, help_text="Of the original, before masking.")
    untracked = models.BooleanField(default=False)
    content = models.ForeignKey(Content, models.PROTECT, null=True, blank=True, related_name="changes")
    omitted = models.CharField(max_length=10, choices=Omission, blank=True)
    masked = models.PositiveIntegerField(default=0)
    is_base = models.BooleanField(
        default=False, help_text="No change, but what the path was in a commit that the work starts from. For diffs."
    )

    class Meta:
        indexes = [models.Index(FILE_NAME, "bundle", name="bundle_changes_by_name")]

    def __str__(self) -> str:
        return self.path


class BundleEvent(models.Model):
    """An event that a ref matched at creation. An imported one is not in this server's log, so it is held as JSON."""

    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="events")
    event = models.ForeignKey(Event, models.PROTECT, null=True, blank=True, related_name="bundle_rows")
    frozen = models.TextField(blank=True)  # Not a JSONField: PostgreSQL would put its keys in another order.


class BundleExchange(models.Model):
    """An exchange as it stood at creation, holding no more than its detail level shows. Redacted, it is empty."""

    bundle = models.ForeignKey(Bundle, models.CASCADE, related_name="exchanges", db_index=False)
    position = models.PositiveIntegerField()
    content = models.ForeignKey(Content, models.PROTECT, null=True, blank=True, related_name="exchanges")
    source = models.ForeignKey(Exchange, models.SET_NULL, null=True, blank=True, related_name="frozen_copies")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_row_per_exchange", fields=["bundle", "position"])]
