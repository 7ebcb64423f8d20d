import pytest

from messaging.secrets.masking import mask_for_approval, mask_secrets
from tests.support.credentials import made_up


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("curl -H 'Authorization: Bearer hf_<34>' localhost", "curl -H 'Authorization: Bearer [masked]' localhost"),
        ("PGPASSWORD=<10>4x psql", "PGPASSWORD=[masked] psql"),
        ("psql postgres://app:<10>4x@db/app", "psql postgres://app:[masked]@db/app"),
        ("echo eyJ<17>.<40>.<43>", "echo [masked].[masked].[masked]"),
        ("echo hf_<34> > .env; rm -rf src", "echo [masked] > .env; rm -rf src"),
    ],
)
def test_a_credential_is_masked_and_the_rest_of_the_command_stays(command, shown):
    assert mask_for_approval(made_up(command)).text == shown


@pytest.mark.parametrize(
    "command",
    ['DB_PASSWORD="Xq7`reboot`Zk9Wv" make', 'DB_PASSWORD="Xq7$(id>f)Zk9Wv" make', "psql postgres://a:x7;reboot;Q9@db"],
)
def test_a_mask_never_covers_what_a_shell_would_run(command):
    assert mask_secrets(command).masked
    assert mask_for_approval(command).text == command
