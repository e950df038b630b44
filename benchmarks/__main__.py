"""Prints the tables of docs/performance.md: python -m benchmarks [part ...]"""

import os
import subprocess
import sys

PARTS = (
    "search",
    "wide",
    "estimators",
    "experiments",
    "functions",
    "maps",
    "quality",
    "teaching",
    "reading",
    "checks",
    "coverage",
    "survey",
    "browser",
    "load",
    "keeping",
    "needs",
)

if __name__ == "__main__":
    # Where these are set for an old OpenBLAS, they would slow the peers down.
    environment = {
        name: value for name, value in os.environ.items() if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    }
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"Unknown part {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
    subprocess.run([sys.executable, "-m", "knn_ui.launcher", "--compile"], check=True)
    for part in sys.argv[1:] or PARTS:  # a process each, so that no library's threads linger
        subprocess.run(
            [sys.executable, "-c", f"from benchmarks.{part} import main; main()"], env=environment, check=True
        )
