"""The part of an exported script that ends with X and y."""

from pathlib import PurePath

from knn_core.columns.table import Table
from knn_core.data import SAMPLES, Dataset, Sample
from knn_core.data.samples import FOLDER
from knn_core.export.literals import call, literal
from knn_core.export.script_cleaning import Cleaning, masking, plan_cleaning
from knn_core.reading.grid import Grid
from knn_core.reading.options import SPACES
from knn_core.reading.spelling import is_number

# The spellings that pandas takes for a gap unless told otherwise.
PANDAS_GAPS = {
    *("", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"),
    *("<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"),
}


def loading_code(data: Dataset) -> str:
    sample = SAMPLES.get(data.table.sample or "")
    cleaning = plan_cleaning(data)
    categories = [name for name, labels in zip(data.features, data.categories, strict=True) if labels]
    lines = [*cleaning.helpers, *([f"categories = {literal(categories)}"] if categories else [])]
    texts = ["*categories"] * bool(categories) + [literal(data.target)] * (not data.labelling.edges)
    if data.table.grid is not None:
        lines += [*_read_file(data.table, data.table.grid, cleaning, texts), *cleaning.steps]
    else:
        lines += _load_sample(sample, data) if sample else _read_saved_frame(data, texts)
    if data.n_rows < data.table.n_rows or (data.table.grid and data.table.grid.had_blank_rows):
        lines.append(f"df = df.dropna(subset={literal([data.target])})")
    return "\n".join([*lines, "", f"X = {_features(data)}", f"y = {_labels(data)}"])


def _features(data: Dataset) -> str:
    used = set(data.features)
    others = [name for name in data.columns if name not in used]
    if len(others) < len(used):
        return call("df.drop", columns=literal(others))
    return f"df[{literal(list(data.features))}]"


def _labels(data: Dataset) -> str:
    column = f"df[{literal(data.target)}]"
    if data.labelling.edges:
        return call("np.searchsorted", literal(list(data.labelling.edges)), column) + "  # cut into classes"
    if list(data.classes) == sorted(data.classes):
        return f"{column}.to_numpy()"
    ordered = call("pd.Categorical", column, literal(list(data.classes)))
    return f"{ordered}.codes  # a tied vote goes to the first of these"


def _load_sample(sample: Sample, data: Dataset) -> list[str]:
    loading = call(f"datasets.{sample.loader}", **{name: literal(value) for name, value in sample.arguments})
    target = f"df[{literal(sample.target)}]"
    if sample.arguments:
        lines = [
            f"points, labels = {loading}",
            f"df = pd.DataFrame(points, columns={literal(list(data.columns[:-1]))})",
        ]
        lines.append(f"{target} = labels.astype(str)")
    else:
        lines = [f"sample = {loading}", "df = pd.DataFrame(sample.data, columns=sample.feature_names)"]
        lines.append(f"{target} = sample.target_names[sample.target].astype(str)")
    for name in (*data.features, data.target):
        column, cell = data.schema[name], f"df[{literal(name)}]"
        if column.style.numeric:
            lines.append(f'{cell} = {cell}.map(lambda value: str(value).removesuffix(".0"))')
        if column.style.missing:
            is_text = column.labels is not None and not (name == data.target and data.labelling.edges)
            lines.append(masking(column, as_text=is_text))
    return lines


def _as_text(sources: list[str]) -> str:
    if len(sources) == 1 and not sources[0].startswith("*"):
        return f"{{{sources[0]}: str}}"
    return f"dict.fromkeys([{', '.join(sources)}], str)"


def _read_saved_frame(data: Dataset, texts: list[str]) -> list[str]:
    types = _as_text(texts)
    reading = call("pd.read_csv", '"data.csv"', dtype=types, keep_default_na="False", na_values='[""]')
    return ['# Save the rows first: data.to_frame().to_csv("data.csv", index=False)', f"df = {reading}"]


def _read_file(table: Table, grid: Grid, cleaning: Cleaning, texts: list[str]) -> list[str]:
    path = literal(PurePath(table.name).name)
    types = _as_text(texts) if texts else None
    if cleaning.as_text:
        types = " | ".join(filter(None, [types, call("dict.fromkeys", literal(cleaning.as_text), "object")]))
    options = {**_layout(table, grid), "dtype": types, **_gap_options(cleaning)}
    if grid.format == "workbook":
        reading = call("pd.read_excel", path, sheet_name=literal(grid.reading.sheet), engine='"calamine"', **options)
        return [
            "# Keep the workbook beside this code. pandas needs python-calamine for it.",
            f"df = {reading}",
        ]
    encoding = None if grid.reading.encoding == "utf-8" else literal(grid.reading.encoding)
    lines = ["# Keep the file beside this code, under this name."]
    if table.sample:
        content = (FOLDER / f"{table.sample}.csv").read_text("utf-8")
        lines, path = [f"# {SAMPLES[table.sample].credit}", f"text = {literal(content)}"], "io.StringIO(text)"
    elif grid.format == "arff":
        whole = f"Path({path}).read_text({literal(grid.reading.encoding)})"
        lines.append(f'text = {whole}.split("\\n", {grid.rows_above})[-1]  # what follows @data')
        path, encoding = "io.StringIO(text)", None
    return [
        *lines,
        f"df = {call('pd.read_csv', path, **_dialect(table, grid), encoding=encoding, **options)}",
    ]


def _dialect(table: Table, grid: Grid) -> dict[str, str | None]:
    assert grid.dialect is not None
    separator, is_arff = grid.dialect.separator, grid.format == "arff"
    padded = grid.dialect.padded or grid.lengths is not None
    return {
        "sep": None if separator == "," else r'r"\s+"' if separator == SPACES else literal(separator),
        "decimal": '","' if table.reading.decimal == "," else None,
        "skipinitialspace": "True" if padded and separator != SPACES else None,
        "quotechar": literal(grid.dialect.quote) if is_arff else None,
        "escapechar": literal(grid.dialect.escape) if is_arff else None,
        "comment": '"%"' if is_arff else None,
    }


def _layout(table: Table, grid: Grid) -> dict[str, str | None]:
    """The file's own header where pandas would read the same names from it, else the names spelled out."""
    above = 0 if grid.format == "arff" else grid.rows_above
    is_regular = grid.lengths is None and len(table.positions) == len(grid.cells)
    keeps_header = is_regular and grid.headings == table.names and grid.reading.header_line == above
    left_out = [above + row for row in grid.rows_left_out]
    top = above - keeps_header
    skipped = literal([*range(top), *left_out]) if left_out else str(top) if top else None
    if keeps_header:
        return {"skiprows": skipped}
    numbered = f'[f"column {{n}}" for n in range(1, {len(table.names) + 1})]'
    return {
        "skiprows": skipped,
        "header": "None",
        "names": literal(list(table.names)) if table.has_header else numbered,
        "usecols": None if is_regular else _positions(table.positions),
    }


def _positions(positions: tuple[int, ...]) -> str:
    return f"range({len(positions)})" if positions[-1] == len(positions) - 1 else literal(list(positions))


def _gap_options(cleaning: Cleaning) -> dict[str, str]:
    gaps = set().union(*cleaning.gap_texts.values())
    if not gaps & cleaning.values and not any(is_number(text) for text in gaps):
        if PANDAS_GAPS.isdisjoint(cleaning.values):
            return {"na_values": literal(sorted(gaps - PANDAS_GAPS))} if gaps - PANDAS_GAPS else {}
        return {"keep_default_na": "False", "na_values": literal(sorted(gaps | {""}))}
    by_column = {name: sorted(texts | {""}) for name, texts in cleaning.gap_texts.items()}
    return {"keep_default_na": "False", "na_values": literal(by_column)}
