"""The `knn-lab` command."""

import argparse
import gc
import os
from pathlib import Path


def app_path() -> Path:
    """The wheel's copy of app.py, or the checkout's."""
    installed = Path(__file__).parent / "site" / "app.py"
    return installed if installed.exists() else Path(__file__).parent.parent / "app.py"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="knn-lab",
        description="Serve k-NN Lab, on localhost unless told otherwise.",
        epilog="Other flags go to Streamlit, such as --server.port 8600 or --server.address 0.0.0.0.",
        allow_abbrev=False,
    )
    parser.add_argument("--data", type=Path, metavar="DIR", help="offer the data files in DIR as samples")
    parser.add_argument("--compile", action="store_true", help="compile the kernels and exit")
    known, streamlit_flags = parser.parse_known_args(arguments)
    if known.data:
        if not known.data.is_dir():
            parser.error(f"{known.data} is not a folder")
        os.environ["KNN_LAB_DATA"] = str(known.data.resolve())
    if known.compile:
        from knn_ui.server import kernels

        kernels.load()
        return
    if megabytes := os.environ.get("KNN_LAB_MAX_MB"):
        os.environ.setdefault("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", megabytes)

    gc.disable()  # imports run faster without it; the server turns it on again once it is ready
    from knn_ui import internals

    internals.run_app(str(app_path()), streamlit_flags)


if __name__ == "__main__":
    main()
