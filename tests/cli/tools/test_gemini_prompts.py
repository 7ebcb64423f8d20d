import pytest

from hcom_cli.shared.text.notices import NUDGE
from hcom_cli.tools.gemini.adapter import ADAPTER as GEMINI

STEERING = "User steering update:\n<user_input>\n{}\n</user_input>\nInternal instruction: Re-evaluate the plan."


@pytest.mark.parametrize("prompt", ["Go on", "Please continue.", STEERING.format("Use tabs")])
def test_a_persons_words_are_typed(prompt):
    assert GEMINI.is_typed(prompt)


@pytest.mark.parametrize(
    "prompt",
    [NUDGE, "System: Please continue.", STEERING.format("[Background command completed successfully. Output saved]")],
)
def test_what_gemini_cli_or_hcom_says_is_not(prompt):
    assert not GEMINI.is_typed(prompt)
