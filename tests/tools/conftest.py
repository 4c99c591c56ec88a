import sys
from pathlib import Path

# For `samples` and `recording`, which also run as a script.
sys.path.insert(0, str(Path(__file__).parent))
