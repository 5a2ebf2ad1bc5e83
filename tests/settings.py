"""The real settings, under a home that lasts for one run of the tests."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from memorysite import config
from memorysite.runtime.home import Home

for _variable in config.variables():
    os.environ.pop(_variable, None)

_home = Home(Path(tempfile.mkdtemp(prefix="memorysite-test-")))
atexit.register(shutil.rmtree, _home.path, ignore_errors=True)
_home.broker.mkdir()
_home.create_secret_key()
# Through the environment, so that commands run in a subprocess find the same database.
os.environ["MEMORYSITE_HOME"] = str(_home.path)

from memorysite.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
