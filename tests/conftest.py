import os
import sys
from pathlib import Path

# Tests start the real commands, which lie beside this Python even when its environment is not activated.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
