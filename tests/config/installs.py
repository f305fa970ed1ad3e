"""`make installs`: a wheel, and pip from git, each serve the demo from a clean environment."""

import sys
import tempfile
from pathlib import Path

from tests.support.demo import browse_the_demo
from tests.support.processes import Process, clean_environment
from tests.support.site import BIN, free_port

ROOT = Path(__file__).parents[2]
UV = BIN / "uv"
PINNED = ["--constraint", ROOT / "constraints.txt"]
PLACES = {name: name for name in ("battles", "campaigns", "config", "gangs", "rules")}
PLACES |= {"static": "config/static", "templates": "config/templates"}

IMPORT_ALL = """
import django, importlib, sys
django.setup()
for name in sys.argv[1:]:
    assert importlib.import_module(name).__file__.startswith(sys.prefix), name
"""


def run(folder, *command, **more):
    env = clean_environment(**more)
    with tempfile.TemporaryDirectory() as logs:
        return Process(Path(command[0]).name, command, Path(logs), env, cwd=folder).run()


def commit_the_tree(folder):
    """A repository of the tree as it stands, less what git ignores. Return its files."""
    git = ["git", f"--git-dir={folder / '.git'}", f"--work-tree={ROOT}"]
    run(folder, "git", "init", "--quiet")
    run(ROOT, *git, "add", "--all")
    author = ["-c", "user.name=Check", "-c", "user.email=check@example.org"]
    run(ROOT, *git, *author, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "-m", "Check")
    return [Path(name) for name in run(ROOT, *git, "ls-files").splitlines()]


def from_a_wheel(folder, python):
    run(folder, UV, "build", "--wheel", "--python", python, "--out-dir", folder, ROOT)
    run(folder, UV, "pip", "install", "--python", python, *PINNED, *folder.glob("*.whl"))


def from_git(folder, python):
    """In the wheel's place. Its dependencies and its demo stay, as they take most of the time."""
    run(folder, UV, "pip", "uninstall", "--python", python, "turfbook")
    run(folder, UV, "pip", "install", "--python", python, "pip")
    source = f"git+{(folder / 'repository').as_uri()}"
    run(folder, python, "-m", "pip", "install", "--no-compile", source)


def check_files(folder, python, files):
    [packages] = folder.glob("venv/lib/*/site-packages")
    wanted = [Path(PLACES[f.parts[0]], *f.parts[1:]) for f in files if f.parts[0] in PLACES]
    missing = [str(file) for file in wanted if not (packages / file).is_file()]
    assert not missing, f"Not installed: {missing}"
    code = [file.with_suffix("") for file in wanted if file.suffix == ".py"]
    modules = [".".join(file.parts) for file in code if file.name != "__init__"]
    settings = {"DJANGO_SETTINGS_MODULE": "config.settings", "TURFBOOK_DATA_DIR": str(folder)}
    run(folder, python, "-c", IMPORT_ALL, *modules, **settings)
    return len(wanted)


def check(install, folder, files):
    python, port = folder / "venv" / "bin" / "python", free_port()
    install(folder, python)
    count = check_files(folder, python, files)
    command = [python.with_name("turfbook"), "serve", "--demo", f"--port={port}"]
    with Process("serve", command, folder, clean_environment(TURFBOOK_DATA_DIR="data")) as serve:
        fetched = browse_the_demo(serve, f"http://127.0.0.1:{port}")
    assert "Traceback" not in serve.log, serve.log
    way = install.__name__.replace("_", " ")
    print(f"Installed {way}: all {count} files are there, and {fetched} addresses answer.")


def main():
    with tempfile.TemporaryDirectory(prefix="turfbook-installs-") as name:
        folder = Path(name).resolve()
        (folder / "repository").mkdir()
        files = commit_the_tree(folder / "repository")
        run(folder, UV, "venv", "--python", sys.executable, "venv")
        for install in (from_a_wheel, from_git):
            check(install, folder, files)


if __name__ == "__main__":
    main()
