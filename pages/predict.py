"""Take the result away: predictions for new rows, the code, and a report."""

from knn_ui.parts.controls import title_and_tabs
from knn_ui.parts.predict import new_rows, one_row
from knn_ui.report import take_away
from knn_ui.session import lab as labs

tab = title_and_tabs("Predict", "predict")
{"row": one_row.show, "file": new_rows.show, "code": take_away.show}[tab](labs.current())
