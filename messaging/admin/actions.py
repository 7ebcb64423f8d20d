from messaging.lib.admin.actions import ACTIONS, Action
from messaging.models import Agent, Device, Fingerprint, Thread, Token
from messaging.redaction.withholding import forget
from messaging.services.agents import stop_agent
from messaging.services.enrolment import revoke_device, revoke_token
from messaging.services.moderation import set_locked, set_muted

ACTIONS |= {
    "mute-agent": Action(
        Agent,
        "Mute",
        "It still gets mail, but its messages and bundles are refused.",
        lambda one, _: set_muted(one, True),
    ),
    "unmute-agent": Action(Agent, "Unmute", "It can write again.", lambda one, _: set_muted(one, False)),
    "stop-agent": Action(
        Agent,
        "Stop",
        "It and its subagents leave the bus, and their unread mail is kept. "
        "A worker's processes are ended. A tool in a terminal goes on running.",
        lambda one, caller: stop_agent(caller, str(one), "Stopped by a moderator."),
    ),
    "lock-thread": Action(Thread, "Lock", "Nobody can write in it.", lambda one, _: set_locked(one, True)),
    "unlock-thread": Action(Thread, "Unlock", "It takes messages again.", lambda one, _: set_locked(one, False)),
    "forget-fingerprint": Action(
        Fingerprint,
        "Forget",
        "What it kept out can be stored again. A text has two fingerprints: forget both. What was redacted stays so.",
        lambda one, _: forget(one),
    ),
    "revoke-token": Action(
        Token,
        "Revoke",
        "It stops working at once. This cannot be undone.",
        lambda one, caller: revoke_token(caller, one.pk),
    ),
    "revoke-device": Action(
        Device,
        "Revoke",
        "Its tokens stop working and its agents are stopped. This cannot be undone.",
        lambda one, caller: revoke_device(caller, one.pk),
    ),
}
