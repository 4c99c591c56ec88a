import sys
from pathlib import Path

# For `harness` and `cases`.
sys.path.insert(0, str(Path(__file__).parent))
