"""Share links and QR codes that other computers can open."""

import io
import re
import socket
import sys
from types import SimpleNamespace

import psutil
import pytest
import zxingcpp
from harness import ROOT, serve_app
from PIL import Image
from playwright.sync_api import expect

from perceptron_ui.hosts.streamlit import classroom, workarounds

# The app with a stubbed network address, from a documentation range. Nothing connects to it.
CLASSROOM_SCRIPT = """
from perceptron_ui.hosts.streamlit import classroom, cli
classroom.find_network_address = lambda: "192.0.2.7"
cli.main()
"""
VIRTUAL_ADAPTERS = ["vEthernet (WSL)", "VMware Network Adapter VMnet8", "bridge100", "vboxnet0"]
VIRTUAL_ADAPTERS += ["lxcbr0", "utun3", "Ethernet 2"]
MAC_ADDRESSES = {"Ethernet 2": "0A-00-27-00-00-0C"}  # VirtualBox's


@pytest.mark.parametrize(
    ("routed_address", "adapters", "expected"),
    [
        ("10.0.0.5", {"eth0": "192.168.1.2", "wlan0": "10.0.0.5"}, "10.0.0.5"),
        ("127.0.0.1", {"docker0": "172.17.0.1", "wlan0": "192.168.1.2"}, "192.168.1.2"),
        ("127.0.0.1", {"docker0": "172.17.0.1", "eth0": "169.254.3.4"}, "169.254.3.4"),
        ("172.20.0.9", {"vEthernet (External)": "172.20.0.9", "eth0": "169.254.3.4"}, "172.20.0.9"),
        *(
            ("127.0.0.1", {name: "172.16.0.1", "Wi-Fi": "192.168.100.2"}, "192.168.100.2")
            for name in VIRTUAL_ADAPTERS
        ),
        ("127.0.0.1", {"down": "10.0.0.5"}, None),
    ],
)
def test_network_address_is_found_with_or_without_a_gateway(
    monkeypatch, routed_address, adapters, expected
):
    adapters = {"lo": "127.0.0.1"} | adapters
    entries = {
        name: [
            SimpleNamespace(
                family=psutil.AF_LINK, address=MAC_ADDRESSES.get(name, "3c:22:fb:0:0:1")
            ),
            SimpleNamespace(family=socket.AF_INET, address=adapters[name]),
        ]
        for name in adapters
    }
    states = {name: SimpleNamespace(isup=name != "down") for name in adapters}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
    monkeypatch.setattr("psutil.net_if_stats", lambda: states)
    monkeypatch.setattr(workarounds, "get_routed_address", lambda: routed_address)
    assert classroom.find_network_address() == expected


def test_classroom_mode_shares_its_network_address(open_app):
    with serve_app(
        [sys.executable, "-c", CLASSROOM_SCRIPT, "--classroom"], base="lab", cwd=ROOT
    ) as server:
        app, shared_url = (
            open_app("/beans?eta=0.2", base_url=server.url),
            f"http://192.0.2.7:{server.port}/lab",
        )
        assert shared_url in server.log.read_text()
        dialog = app.select_menu_item("Link to this step").page.locator(".lab-share-popover")
        assert (
            dialog.locator("input")
            .input_value()
            .startswith(f"{shared_url}/beans?data=beans&eta=0.2")
        )
        assert "this computer only" not in dialog.inner_text()

        app.click_button("Present")
        app.click_button("QR code")
        (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(app.page.screenshot())))
        assert code.text == f"{shared_url}/beans?data=beans&eta=0.2&epochs=100"
        app.press_keys("PageDown")
        expect(app.page.locator(".lab-qr-dialog")).to_have_count(0)


def test_loopback_url_shows_a_warning(open_app):
    app = open_app().select_menu_item("Link to this step")
    expect(app.page.locator(".lab-share-popover")).to_contain_text("this computer only")
    app.open_path("/?present=1").click_button("QR code")
    expect(app.page.locator(".lab-qr-dialog")).to_have_text(re.compile("this computer only"))
