// Fetches the scenes of a slider's values from previews.py, one request at a time.

import { splitFirstLine } from "../../player/scene.js";
import { decompress, fetchStream } from "../precomputed_views.js";

const MAX_PREFETCH_MS = 100; // a slower prefetch is aborted, and is the last for this view

const toQuery = ([kind, name, value]) => `${new URLSearchParams({ kind, name, value })}`;

/** Yield `[scene, isPartial]` for each scene of a response's `stream`. */
async function* readScenes(stream) {
  const reader = stream.getReader();
  let buffer = new Uint8Array();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const previous = buffer;
    buffer = new Uint8Array(previous.length + chunk.value.length);
    buffer.set(previous);
    buffer.set(chunk.value, previous.length);
    while (buffer.includes(10)) {
      const [header, bytes] = splitFirstLine(buffer);
      const [size, isPartial] = JSON.parse(header);
      if (bytes.length < size) break;
      buffer = bytes.subarray(size);
      yield [await decompress(new Response(bytes.subarray(0, size)).body, "deflate"), !!isPartial];
    }
  }
}

export class Previews {
  scenes = new Map(); // the final ones, by query
  query; // of the value that is being dragged
  isFinalShown = false; // of the action that was dispatched last

  constructor(player) {
    this.player = player;
  }

  /** Show the scene that `action` would give. A later call supersedes it. */
  show(action) {
    this.player.playhead.leaveStart();
    this.query = toQuery(action);
    if (this.scenes.has(this.query)) this.showScene(this.scenes.get(this.query));
    this.requestNext();
  }

  /** While `slider` has the pointer or the focus, fetch its stops, the nearest first. */
  prefetch(slider) {
    this.slider = slider;
    this.requestNext();
  }

  /** Call this when `action` is dispatched, which ends a drag and invalidates every preview. */
  stop(action) {
    const isFinalShown = this.query === toQuery(action) && this.scenes.has(this.query);
    this.clear();
    Object.assign(this, { query: undefined, canPrefetch: false, isFinalShown });
  }

  /** Call this after loading a view of the session. A drag may have begun before it arrived. */
  restart() {
    const { scene, options } = this.player;
    this.clear();
    this.canPrefetch = !scene.is_partial && !options.hasPendingActions;
    this.requestNext();
  }

  clear() {
    this.isFinalShown = false;
    this.request?.controller.abort();
    this.scenes.clear();
    this.request = undefined;
  }

  showScene(scene) {
    this.player.load({ ...this.player.options, isPreview: true }, scene);
  }

  /** Return the query of the nearest stop that has not been fetched. */
  findPrefetchQuery() {
    const { node, field } = this.slider ?? {};
    if (!this.canPrefetch || !node?.matches(":hover, :focus-within")) return undefined;
    const position = node.querySelector("input").valueAsNumber;
    const getDistance = ([index]) => Math.abs(index - position - 0.1);
    return [...field.stops.entries()]
      .sort((first, second) => getDistance(first) - getDistance(second))
      .map(([, stop]) => toQuery(["type", field.name, stop]))
      .find((query) => !this.scenes.has(query));
  }

  requestNext() {
    const { request, query } = this;
    const isMissing = query && !this.scenes.has(query);
    // A request is aborted only once it has proved slow, or a fast drag would show nothing.
    if (request && !(request.isSlow && request.query !== query)) return;
    request?.controller.abort();
    const nextQuery = isMissing ? query : this.findPrefetchQuery();
    this.request = nextQuery && { query: nextQuery, controller: new AbortController() };
    // After a failure the release still dispatches its action, which reports it.
    const { request: nextRequest } = this;
    if (nextRequest)
      this.fetchScenes(nextRequest).catch(() => {
        if (this.request === nextRequest) this.request = undefined;
      });
  }

  async fetchScenes(request) {
    const { query, controller } = request;
    const markSlow = () => {
      if (this.request !== request) return;
      [request.isSlow, this.canPrefetch] = [true, false];
      this.requestNext();
    };
    if (query !== this.query) setTimeout(markSlow, MAX_PREFETCH_MS);
    const url = `${this.player.options.preview_url}?${query}`;
    const stream = await fetchStream(url, { signal: controller.signal });
    for await (const [scene, isPartial] of readScenes(stream)) {
      if (this.request !== request) return;
      // A fast drag is already at another value. Until that arrives, this one is the nearest.
      if (this.query && !this.scenes.has(this.query)) this.showScene(scene);
      if (isPartial) markSlow();
      else {
        this.scenes.set(query, scene);
        this.request = undefined;
        this.requestNext();
      }
    }
    if (this.request === request) throw new Error(`${url}: the response has no final scene`);
  }
}
