"""The exported script as a Jupyter notebook."""

import json
from typing import Any

from knn_core.data import Dataset
from knn_core.export.script import INTRODUCTION, sections
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> str:
    """The text of an .ipynb file. Its Markdown cells hold nothing from the user's file."""
    cells: list[dict[str, Any]] = [{"cell_type": "markdown", "source": INTRODUCTION}]
    for title, code in sections(data, spec, plan, k):
        cells.append({"cell_type": "markdown", "source": f"## {title}"})
        cells.append({"cell_type": "code", "source": code, "execution_count": None, "outputs": []})
    numbered = [{"id": f"cell-{number}", "metadata": {}, **cell} for number, cell in enumerate(cells)]
    document = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": KERNEL}, "cells": numbered}
    return json.dumps(document, indent=1) + "\n"
