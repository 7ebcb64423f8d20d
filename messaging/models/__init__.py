from .access import Device, IdempotencyRecord, OneTimeCode, Token
from .agents import Agent, Status, Subscription
from .events import ActorKind, Event, EventType, Thread
from .messages import Delivery, Intent, Message
from .transcripts import Exchange, Step, StepKind

__all__ = [
    "ActorKind",
    "Agent",
    "Delivery",
    "Device",
    "Event",
    "EventType",
    "Exchange",
    "IdempotencyRecord",
    "Intent",
    "Message",
    "OneTimeCode",
    "Status",
    "Step",
    "StepKind",
    "Subscription",
    "Thread",
    "Token",
]
