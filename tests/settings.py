"""The production settings, on a scratch state folder. HCOM_TEST_DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("HCOM_") and not name.startswith("HCOM_TEST_")]:
    del os.environ[_name]
os.environ["HCOM_DIR"] = tempfile.mkdtemp(prefix="hcom-tests-")
os.environ["HCOM_DATABASE_URL"] = os.environ.get("HCOM_TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["HCOM_DIR"], ignore_errors=True)

from hcomsite.settings import *  # noqa: E402, F403

ALLOWED_HOSTS = ["testserver", "localhost", "127.0.0.1"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if os.environ["HCOM_DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": f"hcom_test_{os.urandom(4).hex()}"}  # noqa: F405
