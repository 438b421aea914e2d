// An init script. It observes Streamlit's WebSocket, to detect when every request has been handled.

{
  // Field numbers in Streamlit's BackMsg and ForwardMsg.
  const [RERUN, RUN_STARTED, RUN_FINISHED, PONG] = [11, 4, 6, 26];
  const PING = Uint8Array.of(0x88, 1, 1);
  const TIMEOUT_MS = 120_000;
  let socket;

  /** Return the top-level fields of a protobuf message, as field number → value or length. */
  const parseFields = (data) => {
    const [bytes, fields] = [new Uint8Array(data), new Map()];
    let offset = 0;
    const readVarint = () =>
      bytes[offset] < 128 ? bytes[offset++] : bytes[offset++] - 128 + 128 * readVarint();
    while (offset < bytes.length) {
      const [tag, value] = [readVarint(), readVarint()];
      fields.set(tag >> 3, value);
      if ((tag & 7) === 2) offset += value;
    }
    return fields;
  };

  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      if (!this.url.endsWith("/_stcore/stream")) return; // JupyterLab has its own sockets
      socket = Object.assign(this, { requestCount: 0, runCount: 0, pongCount: 0, isRunning: true });
      this.addEventListener("message", (event) => {
        const fields = parseFields(event.data);
        if (fields.has(RUN_STARTED))
          Object.assign(this, { runCount: this.runCount + 1, isRunning: true });
        if (fields.get(RUN_FINISHED) === 0) this.isRunning = false; // 0: it was not interrupted
        if (fields.has(PONG)) this.pongCount++;
      });
    }

    send(data) {
      if (this === socket) this.requestCount += parseFields(data).has(RERUN);
      super.send(data);
    }
  };

  const waitForFrames = async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  };

  const isIdle = () =>
    socket?.readyState === WebSocket.OPEN &&
    !socket.isRunning &&
    document.querySelector("[data-test-script-state=notRunning] .lab-panel .nsewdrag") &&
    !document.querySelector("[data-partial=true]") &&
    !document.querySelector("[data-testid=stSkeleton]");

  const waitUntilIdle = async () => {
    const deadline = performance.now() + TIMEOUT_MS;
    const waitUntil = async (predicate) => {
      while (!predicate()) {
        if (performance.now() > deadline)
          throw new Error(`The app was not idle within ${TIMEOUT_MS} ms.`);
        await waitForFrames(1);
      }
    };
    // The static site, which alone has a <base>, and scene_page.py have no socket.
    if (document.querySelector("base, [data-scene-page]")) {
      const plotSelector = ":is([data-python=ready], [data-scene-page]) .lab-panel .nsewdrag";
      await waitUntil(() => document.querySelector(plotSelector));
      return waitForFrames(5);
    }
    for (;;) {
      await waitUntil(isIdle);
      const { requestCount, runCount } = socket;
      const isUnchanged = () =>
        isIdle() && socket.requestCount === requestCount && socket.runCount === runCount;
      // With fewer runs than requests, some are in flight or the server has merged them. After one
      // ping it has received all, and after a second any run that they started has been reported.
      for (let pings = runCount < requestCount ? 2 : 0; pings && isUnchanged(); pings--) {
        const { pongCount } = socket;
        socket.send(PING);
        await waitUntil(() => socket.pongCount > pongCount || !isUnchanged());
      }
      await waitForFrames(5);
      if (!isUnchanged()) continue;
      socket.requestCount = runCount;
      return;
    }
  };

  window.idleDetector = { waitForFrames, waitUntilIdle };
}
