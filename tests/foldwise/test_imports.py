"""What importing the package loads. `make lint` checks the direction of its own imports."""

import subprocess
import sys


def test_matplotlib_is_loaded_only_for_a_plot():
    program = """
import sys
import foldwise as fw
assert "matplotlib" not in sys.modules and "plots" in dir(fw)
assert fw.plots.curve and "matplotlib.pyplot" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
