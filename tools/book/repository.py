"""The public addresses of the book: its repository and branch, and its site."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

from tools.notebooks import ROOT

ADDRESS = re.compile(
    r"(?:(?P<scheme>https?|ssh|git|git\+ssh|git\+https)://)?"
    r"(?(scheme)(?:.*@)?+|(?:[^/]*@)?)"  # a user name, and perhaps a password or token
    r"(?P<host>[\w-]+(?:\.[\w-]+)+)"
    r"(?(scheme)(?P<port>:\d+)?/|[:/]/?)"
    r"(?P<path>[\w.~%-][\w.~%/-]*?)(?:\.git)?/*(?:[?#].*)?",
    re.IGNORECASE,
)
SITE = re.compile(
    r"(?P<scheme>https?://)(?:[^/]*@)?(?P<host>[\w.-]+(?::\d+)?)(?P<path>/[^?#@]*)?",
    re.IGNORECASE,
)


def web_address(remote: str) -> str:
    """A git remote as an address without credentials, or "" if it is a local one."""
    match = ADDRESS.fullmatch(remote.strip())
    if not match:
        return ""
    scheme = (match["scheme"] or "").lower()
    host = match["host"].lower()
    path = match["path"]
    if host in ("github.com", "www.github.com", "ssh.github.com"):
        # An address copied from the browser may go on, as in /tree/main.
        return "https://github.com/" + "/".join(path.split("/")[:2])
    port = match["port"] if "http" in scheme and match["port"] else ""
    return f"{'http' if scheme == 'http' else 'https'}://{host}{port}/{path}"


def url(root: Path = ROOT) -> str:
    """BOOK_REPO_URL, else the remote of the current branch, else origin, else ""."""
    given = os.environ.get("BOOK_REPO_URL")
    if given is None:
        remote = _upstream(root, "remote") or "origin"
        return web_address(_git(root, "remote", "get-url", remote))
    if given.strip() and not web_address(given):
        # Not quoted, since it may hold a token.
        raise SystemExit("BOOK_REPO_URL must be like https://github.com/OWNER/NAME, or empty.")
    return web_address(given)


def branch(root: Path = ROOT) -> str:
    """BOOK_REPO_BRANCH, else the current branch as the remote names it, else the commit."""
    return (
        os.environ.get("BOOK_REPO_BRANCH", "").strip()
        or _upstream(root, "merge").removeprefix("refs/heads/")
        or _git(root, "branch", "--show-current")
        or _git(root, "rev-parse", "HEAD")
        or "HEAD"
    )


def site(repository: str) -> str:
    """BOOK_SITE_URL, else the repository's address on GitHub Pages, else "". It ends in /."""
    given = os.environ.get("BOOK_SITE_URL")
    if given is None:
        if not repository.startswith("https://github.com/"):
            return ""
        owner, _, name = repository.removeprefix("https://github.com/").partition("/")
        host = f"{owner.lower()}.github.io"
        return f"https://{host}/" + ("" if name.lower() == host else f"{name}/")
    if not given.strip():
        return ""
    match = SITE.fullmatch(given.strip())
    if not match:
        raise SystemExit("BOOK_SITE_URL must be like https://example.org/course/, or empty.")
    path = (match["path"] or "").removesuffix("/index.html").rstrip("/")
    return f"{match['scheme'].lower()}{match['host']}{quote(path, safe='/%')}/"


def _upstream(root: Path, key: str) -> str:
    return _git(root, "config", f"branch.{_git(root, 'branch', '--show-current')}.{key}")


def _git(root: Path, *arguments: str) -> str:
    """What git prints, or "" if it is absent or has no answer."""
    if not shutil.which("git"):
        return ""
    # Naming the folder stops git from answering for another repository further up.
    command = ["git", "--git-dir", str(root / ".git"), *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    return result.stdout.strip() if result.returncode == 0 else ""
