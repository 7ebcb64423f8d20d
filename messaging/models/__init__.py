from messaging.models.access import Device, IdempotencyRecord, OneTimeCode, Token
from messaging.models.agents import Agent, Status, Subscription
from messaging.models.approvals import Approval
from messaging.models.cursors import Cursor
from messaging.models.events import ActorKind, Event, EventType, Thread
from messaging.models.messages import Delivery, Intent, Message
from messaging.models.projects import Project, ProjectKey
from messaging.models.redaction import Fingerprint
from messaging.models.stays import ServerIdentity, Share
from messaging.models.transcripts import Exchange, Step, StepKind

__all__ = [
    "ActorKind",
    "Agent",
    "Approval",
    "Cursor",
    "Delivery",
    "Device",
    "Event",
    "EventType",
    "Exchange",
    "Fingerprint",
    "IdempotencyRecord",
    "Intent",
    "Message",
    "OneTimeCode",
    "Project",
    "ProjectKey",
    "ServerIdentity",
    "Share",
    "Status",
    "Step",
    "StepKind",
    "Subscription",
    "Thread",
    "Token",
]
