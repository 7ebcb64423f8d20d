"""What each MCP tool can do. Its annotations and a launcher's approvals follow from this, which needs no SDK."""

from enum import Enum, auto


class Access(Enum):
    # These two read the bus and the checkout, without its secret files. Neither writes there or runs a command.
    READS = auto()
    WRITES_TO_THE_BUS = auto()
    CHANGES_FILES = auto()
    STARTS_OR_ENDS_PROCESSES = auto()


ACCESS = {
    "send": Access.WRITES_TO_THE_BUS,
    "inbox": Access.WRITES_TO_THE_BUS,
    "read_message": Access.READS,
    "agents": Access.READS,
    "handoff": Access.WRITES_TO_THE_BUS,
    "prepare": Access.READS,
    "create_bundle": Access.WRITES_TO_THE_BUS,
    "read_bundle": Access.READS,
    "apply_bundle": Access.CHANGES_FILES,
    "spawn": Access.STARTS_OR_ENDS_PROCESSES,
    "kill": Access.STARTS_OR_ENDS_PROCESSES,
}

# A launcher may let these run with no dialog. Whether any other runs is for the user to say.
PRE_APPROVED = tuple(name for name, access in ACCESS.items() if access in (Access.READS, Access.WRITES_TO_THE_BUS))
