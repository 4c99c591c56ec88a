import sys
from pathlib import Path

# For `samples` and `recording`, which also run as a script, and for the other toolchains' `harness`.
sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[1] / "toolchains")]
