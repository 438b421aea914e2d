"""Scenes: Plotly figures, and the frames that the player draws over them."""
