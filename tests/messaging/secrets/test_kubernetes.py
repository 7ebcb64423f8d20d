import json
import re

import pytest

from messaging.secrets.masking import MASK, mask_secrets

MANIFESTS = """\
kind: ConfigMap
data:
  level: debug
---
apiVersion: v1
data:
  DATABASE_URL: «cG9zdGdyZXM=»  # staging

  login: "«c3dvcmRmaXNo»"
  templated: {{ .Values.login | b64enc }}
  filled: ${LOGIN}
kind: Secret
metadata:
  name: db
stringData:
  config.ini: |
    «login: me»
    «swordfish»
  phrase: «correct horse»
type: Opaque
---
kind: ExternalSecret
data:
  name: db
---
items:
- data:
    level: debug
  kind: ConfigMap
- data:
    login: «c3dvcmRmaXNo»
  kind: Secret
"""
AS_JSON = json.dumps(
    [{"data": {"level": "debug"}, "kind": "ConfigMap"}, {"data": {"a": "«YQ==»", "b": "«Yg==»"}, "kind": "Secret"}],
    indent=2,
    ensure_ascii=False,
)


@pytest.mark.parametrize("example", [MANIFESTS, AS_JSON], ids=["yaml", "json"])
@pytest.mark.parametrize("line", ["{1}\n", "{1}\r\n", "+{1}\n", "{0}\t{1}\n", "{0:6}→{1}\n"])
def test_the_values_of_a_secret_are_masked_and_those_of_its_neighbours_are_not(example, line):
    shown = "".join(line.format(*numbered) for numbered in enumerate(example.splitlines(), 1))
    masked = re.sub("«.*?»", MASK, shown)
    assert mask_secrets(re.sub("[«»]", "", shown)).text == masked
    assert mask_secrets(masked) == (masked, 0)
