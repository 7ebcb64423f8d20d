"""Files that exist to hold credentials. Those have any form, so masking cannot be trusted to find them."""

import re

_SECRET_FILE = re.compile(
    r"""(?:^|/)(?:
        (?:\.env|\.dev\.vars)(?:[._-][^/]*|~)? | [^/]+\.env | \.envrc | \.secrets | \.?secrets\.(?:toml|json|ya?ml)
      | id_(?:rsa|dsa|ecdsa|ed25519)[^/]* | ssh_host_\w+_key
      | [^/]*\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfstate(?:\.backup)?|tfvars(?:\.json)?)
      | [._]netrc | \.pgpass | \.my\.cnf | \.pypirc | \.htpasswd | \.git-credentials | \.vault-token | \.s3cfg
      | (?:\.|application_default_)?credentials\.json | client_secret[^/]*\.json | credentials\.tfrc\.json
      | \.(?:aws|gem|cargo)/credentials(?:\.toml)? | \.kube/config | \.docker/config\.json | gh/hosts\.yml
      | \.codex/auth\.json | oauth_creds\.json
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_PUBLIC_ENDINGS = (".example", ".sample", ".template", ".dist", "-example", "-sample", "_example", "_sample", ".pub")


def is_secret_file(path: str) -> bool:
    """Whether none of the text of a file of this name may be stored."""
    return _SECRET_FILE.search(path.replace("\\", "/")) is not None and not path.lower().endswith(_PUBLIC_ENDINGS)
