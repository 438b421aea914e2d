"""The baseline implementation: the same controls, and Plotly frames in `st.plotly_chart`.

`?data=iris` or `beans`; `frames` is `steps`, `epochs`, or `none` for one still chart. It gets its
numbers from our core, so that only rendering is compared.
"""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from perceptron_core import DeltaRule, Perceptron, datasets, get_beans

st.set_page_config(layout="wide")
left, right = st.columns([1, 4])
names = ["iris", "beans"]
data = left.selectbox("Dataset", names, names.index(st.query_params.get("data", "iris")))
eta = left.number_input("Learning rate η", value=0.1 if data == "iris" else 0.05, format="%g")
epochs = left.number_input("Epochs", value=10 if data == "iris" else 100)
left.expander("Data options")
left.expander("More settings")

if data == "iris":
    X, y = datasets.iris()
    trace, x_range = Perceptron(eta, epochs).fit(X, y).trace_, np.array([-1, 8])
    points = go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker={"color": y})
else:
    X, y = get_beans(100, seed=0)
    trace, x_range = DeltaRule(eta, epochs).fit(X, y).trace_, np.array([0, 1])
    points = go.Scatter(x=X, y=y, mode="markers")


def build_line(w):
    y_values = w[1] * x_range if data == "beans" else -(w[0] + w[1] * x_range) / (w[2] or np.nan)
    return go.Scatter(x=x_range.tolist(), y=y_values.tolist(), mode="lines")


frame_steps = {"steps": np.arange(trace.n_steps + 1), "epochs": trace.epoch_ends, "none": []}
weights = trace.steps(frame_steps[st.query_params.get("frames", "none")]).after.values
frames = [
    go.Frame(data=[build_line(w)], traces=[1], name=str(index)) for index, w in enumerate(weights)
]
figure = go.Figure([points, build_line(trace.epoch_weights.values[-1])], frames=frames)
play_menu = {"buttons": [{"label": "Play", "method": "animate", "args": [None]}], "type": "buttons"}
figure.update_layout(title=f"change = {eta:g} ×", updatemenus=[play_menu] if frames else [])
right.plotly_chart(figure)
