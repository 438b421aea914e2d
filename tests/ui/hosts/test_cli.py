"""The command line of `perceptron-lab`."""

from perceptron_ui.hosts.streamlit.cli import build_streamlit_arguments


def test_only_the_classroom_flag_listens_on_all_interfaces():
    assert build_streamlit_arguments([])[2:] == []
    arguments = build_streamlit_arguments(["--classroom", "--server.port", "80"])
    assert arguments[2:] == ["--server.address=0.0.0.0", "--server.port", "80"]
