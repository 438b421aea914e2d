// Reads views that Python has computed in advance. views/serialization.py defines the format.

import { splitFirstLine } from "../player/scene.js";

export async function decompress(stream, format = "gzip") {
  const response = new Response(stream.pipeThrough(new DecompressionStream(format)));
  return new Uint8Array(await response.arrayBuffer());
}

export async function fetchStream(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url}: status ${response.status}`);
  return response.body;
}

/** Return a Map from key to view. A view's `scene` holds the bytes of its packed scene. */
export async function readViews(stream) {
  const [header, bytes] = splitFirstLine(await decompress(stream));
  const views = new Map(Object.entries(JSON.parse(header)));
  for (const view of views.values()) view.scene = bytes.subarray(...view.scene);
  return views;
}

/** Switches lesson screens in the browser. Python gets each action too, and agrees. */
export class LessonViews {
  /** `openStream(lang)` resolves to the stream of a language's views. `showView` displays one. */
  constructor({ player, openStream, showView }) {
    Object.assign(this, { player, openStream, showView });
  }

  /** Call this with each view of the lesson. After a failure, the next call tries again. */
  async load(lang) {
    if (lang === this.lang) return;
    Object.assign(this, { lang, views: undefined });
    const views = await this.openStream(lang)
      .then(readViews)
      .catch(() => undefined);
    if (lang !== this.lang) return;
    Object.assign(this, { lang: views && lang, views });
    // Show the screen that was requested meanwhile, unless another view has loaded since.
    const { action, options } = this.lastRequest ?? {};
    if (action && options === this.player.options) this.applyAction(action);
  }

  /** Show the view that an action leads to, if it is a loaded screen. Return whether it is. */
  applyAction(action) {
    const [kind, , key] = action;
    this.lastRequest = { action, options: this.player.options };
    const view = kind === "screen" && this.views?.get(key);
    if (!view) return false;
    const { present, restart_count, session, share_link } = this.player.options ?? {};
    this.showView({
      ...view,
      playback: { ...view.playback, present, restart_count, session, share_link },
    });
    return true;
  }
}
