from bundles.models import Bundle, BundleExchange, BundleFile
from bundles.search_indexes import CONTENTS, OF_BUNDLES
from bundles.services import redaction
from messaging.lib.admin.actions import ACTIONS, FOR_GOOD, Action
from messaging.models import Exchange
from messaging.search_indexes import PROMPTS, STEPS

_EXCHANGE_EFFECT = f"Its prompt, answer and tool calls leave the transcript, search and every bundle. {FOR_GOOD}"
_TRANSCRIPTS = (PROMPTS, STEPS, CONTENTS)

ACTIONS |= {
    "redact-exchange": Action(
        Exchange, "Redact", _EXCHANGE_EFFECT, lambda one, _: redaction.redact_exchange(one), _TRANSCRIPTS
    ),
    "redact-bundled-exchange": Action(
        BundleExchange, "Redact", _EXCHANGE_EFFECT, lambda one, _: redaction.redact_frozen_exchange(one), _TRANSCRIPTS
    ),
    "redact-file": Action(
        BundleFile,
        "Redact",
        f"Its saved text and diff leave every bundle that holds the same text. {FOR_GOOD}",
        lambda one, _: redaction.redact_file(one),
        [CONTENTS],
    ),
    "redact-bundle": Action(
        Bundle,
        "Redact",
        f"It is emptied, and keeps only its id, author and place in its chain. {FOR_GOOD}",
        lambda one, _: redaction.redact_bundle(one),
        OF_BUNDLES,
    ),
}
