"""The guided lesson."""

from knn_ui.lesson import walk

walk.show_step()
