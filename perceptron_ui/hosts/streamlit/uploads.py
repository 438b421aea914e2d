"""Admission control for Streamlit's upload route."""

import asyncio
from contextlib import suppress

import streamlit as st
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import memory

IDLE_TIMEOUT_SECONDS = 60


class UploadAdmissionMiddleware:
    """Reserves memory for each upload while it arrives, so that none waits for another.

    Responds with 507 if there is no capacity, and 408 if the body stalls. widgets.js
    shows a message for each.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.reserved_bytes = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT" or "/_stcore/upload_file/" not in scope["path"]:
            return await self.app(scope, receive, send)

        async def receive_with_timeout() -> Message:
            return await asyncio.wait_for(receive(), IDLE_TIMEOUT_SECONDS)

        request = Request(scope, receive_with_timeout)
        try:
            with suppress(ClientDisconnect):
                if not await self._admit_upload(request, send):
                    async for _ in request.stream():  # a browser reads only after it has sent all
                        pass
                    await Response(status_code=507)(scope, receive, send)
        except TimeoutError:
            await Response(status_code=408, headers={"Connection": "close"})(scope, receive, send)

    async def _admit_upload(self, request: Request, send: Send) -> bool:
        """Pass `request` to Streamlit if there is capacity for it, and return whether there was."""
        max_bytes = st.get_option("server.maxUploadSize") * 2**20  # Streamlit enforces it
        body_bytes = min(int(request.headers.get("content-length", max_bytes)), max_bytes)
        self.reserved_bytes += body_bytes
        try:
            if not await asyncio.to_thread(memory.has_capacity, body_bytes, self.reserved_bytes):
                return False
            await self.app(request.scope, request.receive, send)
            return True
        finally:
            self.reserved_bytes -= body_bytes
