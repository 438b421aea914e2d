"""A TCP proxy to a server on loopback, which can add latency or drop its connections."""

import asyncio
import threading
from contextlib import suppress


class LatencyProxy:
    def __init__(self, port):
        self.port, self.round_trip_seconds, self.is_disconnected = port, 0, False
        self._loop, self._writers = asyncio.new_event_loop(), set()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self._server = self._run_coroutine(
            asyncio.start_server(self._handle_connection, "127.0.0.1", 0)
        )
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    def __exit__(self, *error):
        self.disconnect()
        self._run_coroutine(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def disconnect(self):
        """Abort all connections and refuse new ones. Data in flight is lost."""
        self.is_disconnected = True
        self._run_coroutine(self._abort_connections())

    def restore(self):
        self.is_disconnected = False

    def _run_coroutine(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _abort_connections(self):
        for writer in self._writers:
            writer.transport.abort()

    async def _shut_down(self):
        self._server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _handle_connection(self, from_browser, to_browser):
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
            self._writers |= {to_browser, to_server}
            if self.is_disconnected:
                await self._abort_connections()
            await asyncio.gather(
                self._forward_stream(from_browser, to_server),
                self._forward_stream(from_server, to_browser),
            )
            self._writers -= {to_browser, to_server}
        to_browser.close()

    async def _forward_stream(self, reader, writer):
        in_flight = asyncio.Queue()

        async def deliver_chunks():
            while True:
                deliver_at, chunk = await in_flight.get()
                await asyncio.sleep(deliver_at - self._loop.time())
                if not chunk or writer.is_closing():
                    return writer.close()
                writer.write(chunk)

        delivery = asyncio.create_task(deliver_chunks())
        with suppress(OSError):
            while chunk := await reader.read(2**20):
                in_flight.put_nowait((self._loop.time() + self.round_trip_seconds / 2, chunk))
        in_flight.put_nowait((0, b""))
        await delivery
