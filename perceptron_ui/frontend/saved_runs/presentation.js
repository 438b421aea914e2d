// Presents the saved runs. As in the lesson, the browser shows a prefetched run at once and tells
// Python, which arrives at the same run and supplies its controls.

import { NotePanel } from "./note_panel.js";
import { buildRunUrl, getDisplayQuery, parseParams, splitRunUrl } from "./run_url.js";

const getRunKey = ({ page, url }) => buildRunUrl(page, parseParams(url));

export class Presentation {
  views = []; // `{ playback, bytes }` by index, once fetched

  /** `rows` are Python's descriptions of `runs`. */
  constructor(savedRuns, runs, rows) {
    const { player, messages } = savedRuns;
    Object.assign(this, { player, runs });
    const slides = runs.map(({ title }, index) => ({ title, html: rows[index].html }));
    this.panel = new NotePanel(player, slides, messages, (index) => this.showRun(index));
    this.panel.select(0);
    // After a failure, Python still shows each run when its turn comes.
    this.prefetchViews(savedRuns).catch(console.warn);
  }

  async prefetchViews(savedRuns) {
    for (const [index, run] of this.runs.entries()) {
      if (this.isStopped) return;
      const { playback, bytes, warning } = await savedRuns.runTask("view", [run]);
      if (playback) this.views[index] = { playback, bytes };
      else Object.assign(this.panel.slides[index], { warning });
      if (warning && index === this.panel.index) this.panel.render();
    }
    this.panel.node.dataset.prefetched = true;
  }

  showRun(index) {
    const { player } = this;
    const [{ options }, view] = [player, this.views[index]];
    const [page, query] = splitRunUrl(this.runs[index].url);
    const displayQuery = { ...getDisplayQuery(options), present: "1" };
    // Under a new key, the player takes the step and the view from the next options.
    player.options = { ...options, key: undefined };
    player.savedPositions.clear();
    if (view) {
      const url = `${view.playback.url}&${new URLSearchParams(displayQuery)}`;
      const { restart_count } = options;
      const playback = { ...view.playback, url, restart_count, present: true, isPreview: false };
      player.load({ ...options, ...playback }, view.bytes);
    }
    player.host.dispatch(["navigate", page, { ...query, ...displayQuery }]);
  }

  /** Return the prefetched scene of `options`, so that no partial scene replaces it. */
  findScene(options) {
    const view = this.views[this.panel.index];
    const isSameRun = view && !options.isPreview && getRunKey(view.playback) === getRunKey(options);
    return isSameRun ? view.bytes : undefined;
  }

  stop() {
    this.isStopped = true;
    this.panel.remove();
  }
}
