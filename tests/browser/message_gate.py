"""Control over when the browser receives the server's WebSocket messages."""

from app_page import wait_until
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class MessageGate:
    """Buffers the server's messages, from the first whose type is `blocked_type`, until released.

    Create it before the page loads, in a context of its own, since the route cannot be removed.
    """

    def __init__(self, app):
        self.app, self.blocked_type, self.buffer = app, None, []
        app.page.route_web_socket("**/stream", self._connect_socket)

    def _connect_socket(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self._handle_message)

    def _handle_message(self, message):
        if self.buffer or ForwardMsg.FromString(message).WhichOneof("type") == self.blocked_type:
            self.buffer.append(message)
        else:
            self.socket.send(message)

    def wait_for_message(self, text=""):
        """Wait until a buffered message contains `text`."""

        def has_message():
            is_buffered = any(text.encode() in message for message in self.buffer)
            self.app.wait_for_render()  # the page handles the messages that were not blocked
            return is_buffered

        wait_until(has_message)

    def release_messages(self):
        messages, self.buffer, self.blocked_type = self.buffer, [], None
        for message in messages:
            self.socket.send(message)
