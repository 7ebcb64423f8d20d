from hcom_cli.shared.limits import LARGEST_PAGE_ROWS as LARGEST_PAGE_ROWS
from hcom_cli.shared.limits import MESSAGE_BYTES as MESSAGE_BYTES
from hcom_cli.shared.limits import MIB as MIB

TARGETS = 1000
BRANCH_LENGTH = 255
AGENT_NAME_LENGTH = 64
SENDER_NAME_LENGTH = 50
THREAD_NAME_LENGTH = 64
PROJECT_NAME_LENGTH = 64
SUBSCRIPTIONS_PER_AGENT = 50
APPROVAL_BYTES = MIB
OPEN_APPROVALS_PER_AGENT = 50
QUESTIONS = 20
OPTIONS = 50
ANSWER_LENGTH = 10_000
LARGEST_ID = 2**63 - 1

PAGE_ROWS = 100
# A page ends early at this much text, so that a hundred large messages never sit in memory together.
PAGE_TEXT = 8 * MIB
LONGEST_WAIT_SECONDS = 3600
