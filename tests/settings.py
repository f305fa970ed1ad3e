import atexit
import os
import shutil
import tempfile

_folder = os.environ["TURFBOOK_DATA_DIR"] = tempfile.mkdtemp(prefix="turfbook-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in (
    "EMAIL_URL",
    "TURFBOOK_URL",
    "TURFBOOK_BACKUP_DIR",
    "TURFBOOK_BACKUPS",
    "TURFBOOK_DEMO",
    "TURFBOOK_LIMITS",
    "TURFBOOK_SIGN_UP",
    "DISCORD_CLIENT_ID",
    "DISCORD_CLIENT_SECRET",
):
    os.environ.pop(_name, None)
# The servers that tests start inherit this. `RosterSite` stands in for the tools on loopback.
os.environ["TURFBOOK_READ_ROSTERS"] = "off"

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, EMBEDDED  # noqa: E402

# A file, not memory, so that threads contend for SQLite as they do in service.
DATABASES["default"]["TEST"] = {
    "NAME": f"{_folder}/test.sqlite3" if EMBEDDED else f"turfbook_test_{os.getpid()}"
}
if EMBEDDED:
    # Nothing here has to outlive a power cut.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# A backup takes a transaction of its own, and most tests run inside one.
AUTOMATIC_BACKUPS = False
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
