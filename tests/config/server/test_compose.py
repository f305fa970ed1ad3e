"""What the schema of `make check` cannot say. `make faults` runs the commands themselves."""

import base64
import hashlib
import hmac
import os
import re
import runpy
import subprocess
import tomllib
import uuid
from unittest.mock import patch

import psycopg
import pytest

from tests.support.paths import ROOT
from tests.support.site import COMPOSE

SERVICES = COMPOSE["services"]


def test_one_step_migrates_and_every_lasting_service_has_a_health_check():
    lasting = {name: service for name, service in SERVICES.items() if "restart" in service}
    assert SERVICES.keys() - lasting.keys() == {"migrate", "postgres-password"}
    for service in lasting.values():
        assert service["healthcheck"]["test"]
        if "build" in service:
            assert service["depends_on"]["migrate"]["condition"] == "service_completed_successfully"


def test_ports_are_on_loopback_and_data_is_on_volumes():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert [port for port in ports if not port.startswith("127.0.0.1:")] == []
    for name in ("migrate", "web", "worker", "beat", "postgres"):
        assert SERVICES[name]["volumes"][0].partition(":")[0] in COMPOSE["volumes"]


def test_the_image_does_not_run_as_root():
    lines = (ROOT / "Dockerfile").read_text().splitlines()
    assert [line for line in lines if line.startswith("USER")] == ["USER turfbook"]


def test_volumes_are_not_named_after_the_folder():
    assert COMPOSE["name"] == "turfbook"


@pytest.mark.parametrize(
    ("site", "mail", "server"),
    [
        ("http://localhost:8000", "", "mailpit"),
        ("http://localhost:8000", "smtp://mail.example.org", "mail.example.org"),
        ("https://turf.example.org", "smtp://mail.example.org", "mail.example.org"),
        ("https://turf.example.org", "", None),
    ],
)
def test_only_a_trial_sends_its_mail_to_mailpit(site, mail, server):
    trial = SERVICES["web"]["environment"]["TURFBOOK_TRIAL_EMAIL_URL"]
    assert SERVICES["web"]["environment"]["EMAIL_URL"] == "${EMAIL_URL:-}"
    with patch.dict(os.environ, TURFBOOK_URL=site, EMAIL_URL=mail, TURFBOOK_TRIAL_EMAIL_URL=trial):
        settings = runpy.run_path(str(ROOT / "config/settings.py"))
    assert (settings["MAIL_IS_SENT"], settings.get("EMAIL_HOST")) == (bool(server), server)


def test_the_image_takes_in_only_what_the_package_is_built_from():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {*wheel["packages"], *wheel["force-include"], project["project"]["readme"]}
    needed |= set(project["project"]["license-files"])
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if line[0] != "#"]
    let_in = {line[1:] for line in rules if line.startswith("!")}
    assert (rules[0], let_in) == ("*", needed | {"pyproject.toml", "constraints.txt"})


def test_git_ignores_backups_and_the_manual_copies_none_into_the_source():
    assert {"*.backup", ".backup-*/"} <= set((ROOT / ".gitignore").read_text().splitlines())
    copies = re.findall(r"compose cp web:\S+ ([^`]+)`", (ROOT / "docs/hosting.md").read_text())
    assert {target[:2] for target in copies} == {"~/"}


def test_the_password_is_applied_before_anything_connects():
    step = SERVICES["postgres-password"]
    wanted = SERVICES["web"]["environment"]["PGPASSWORD"]
    assert step["environment"]["POSTGRES_PASSWORD"] == wanted
    assert SERVICES["migrate"]["depends_on"] == {
        "postgres-password": {"condition": "service_completed_successfully"}
    }


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="It needs PostgreSQL.")
def test_a_later_password_replaces_the_trials():
    role, password = f"turfbook_{uuid.uuid4().hex}", "it's #1 @ $HOME \\ %41"
    *shell, script = SERVICES["postgres-password"]["command"]
    script = script.replace("$$", "$").replace("ROLE turfbook", f"ROLE {role}")
    script = script.replace("-h 127.0.0.1 -U turfbook", '-d "$DATABASE_URL"')
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
        server.execute(f"CREATE ROLE {role} PASSWORD 'turfbook'")
        try:
            env = os.environ | {"POSTGRES_PASSWORD": password}
            subprocess.run([*shell, script], env=env, check=True)
            [(stored,)] = server.execute(
                "SELECT rolpassword FROM pg_authid WHERE rolname = %s", [role]
            )
        finally:
            server.execute(f"DROP ROLE {role}")
    # The server key of SCRAM, as in RFC 5802.
    _, rounds, salt, _, key = re.split("[$:]", stored)
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), base64.b64decode(salt), int(rounds))
    assert hmac.digest(salted, b"Server Key", "sha256") == base64.b64decode(key)
