"""Renders a state with Streamlit's test runner, without a server."""

from dataclasses import replace
from unittest import mock

from samples import ALL_EXPANDERS
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from perceptron_ui.hosts.streamlit import server
from perceptron_ui.hosts.streamlit.session import Session
from perceptron_ui.registry import REGISTRY
from perceptron_ui.state.app_state import SessionState


def render_page(state):
    app = AppTest.from_file(str(server.ROUTER), default_timeout=60)
    app.session_state["session"] = Session(
        replace(state, session=SessionState(REGISTRY, open_expanders=ALL_EXPANDERS))
    )
    # Otherwise each run scans every installed package for third-party components.
    with mock.patch.object(BidiComponentManager, "discover_and_register_components"):
        return app.run()
