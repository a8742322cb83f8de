import shutil

import pytest

from tests.install.commands import run
from tools.notebooks import ROOT


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The files as they stand, committed or not, without what git ignores."""
    copy = tmp_path_factory.mktemp("checkout")
    listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    return copy
