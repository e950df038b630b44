"""Which set-up to use, which features matter, and whether k-NN is the right tool."""

from knn_ui.parts.compare import attempts, features, leaks, rivals, setups
from knn_ui.parts.controls import title_and_tabs
from knn_ui.session import lab as labs

tab = title_and_tabs("Compare", "compare")
parts = {"setup": setups, "features": features, "leak": leaks, "others": rivals, "attempts": attempts}
parts[tab].show(labs.current())
