// The client of the worker in which Python runs. No action is lost while it loads, or if it fails.

import { WorkerQueries } from "./worker_queries.js";

export class WorkerClient {
  queries = new WorkerQueries(this);

  /** `config` is from build.py, and `site` is the Site that receives the results. */
  constructor(config, site) {
    Object.assign(this, { config, site, actionQueue: [], lastSequence: 0, isReady: false });
  }

  /** Nothing depends on Python yet, so it can start from whatever the URL is once it is ready. */
  get isUnused() {
    return !this.isReady && !this.actionQueue.length;
  }

  start() {
    const [appUrl, runtimeUrl] = [this.config.appDirectory, this.config.runtimeDirectory].map(
      (directory) => new URL(directory, this.site.baseUrl).href,
    );
    this.worker?.terminate();
    this.worker = new Worker(`${appUrl}worker.js`, { type: "module" });
    this.worker.onmessage = ({ data }) => this.handleMessage(data);
    this.worker.onerror = () => this.handleMessage({ kind: "failed" });
    this.worker.postMessage({ kind: "load", appUrl, runtimeUrl });
  }

  /** With `keepsPreviews`, only a slider has moved, so the precomputed previews remain valid. */
  dispatch(action, keepsPreviews) {
    if (this.isUnused) this.initialAction = this.site.getUrlAction();
    this.actionQueue.push([++this.lastSequence, action]);
    this.sendMessage({ kind: "actions", actions: this.actionQueue.slice(-1), keepsPreviews });
  }

  requestPreview(action) {
    this.sendMessage({ kind: "preview", action });
  }

  /**
   * Python cannot receive a message while it computes. But it can detect that a blob's URL has been
   * revoked, so that URL serves as its cancellation token.
   */
  sendMessage(message) {
    if (!this.isReady) return;
    URL.revokeObjectURL(this.cancelToken);
    this.cancelToken = URL.createObjectURL(new Blob());
    this.worker.postMessage({ ...message, cancelToken: this.cancelToken });
  }

  handleMessage({ kind, lastApplied, ...payload }) {
    const { site } = this;
    if (kind === "ready") {
      const initialAction = this.actionQueue.length ? this.initialAction : site.getUrlAction();
      this.isReady = true;
      site.onReady();
      this.sendMessage({
        kind: "open",
        initialAction,
        lang: this.config.browserLanguage,
        baseUrl: site.baseUrl,
        actions: this.actionQueue,
        lastApplied: this.lastSequence - this.actionQueue.length,
      });
      this.queries.sendPending();
    } else if (kind === "failed") {
      console.error(payload.error);
      this.worker.terminate();
      if (this.isReady) this.initialAction = site.getUrlAction();
      this.isReady = false;
      site.banner.showFailure(payload.isUnsupported ? "unsupported" : "failed");
    } else if (kind === "progress") site.banner.setProgress(payload.fraction);
    else if (kind === "response") this.queries.onResponse(payload);
    else if (kind === "file") site.onFile(payload.bytes);
    else if (kind === "urls") {
      this.actionQueue = this.actionQueue.filter(([sequence]) => sequence > lastApplied);
      // Until Python has applied a navigation, its URLs are stale.
      if (!this.actionQueue.some(([, [actionKind]]) => actionKind === "navigate"))
        site.onUrls(payload.entries);
    } else if (kind === "view") {
      if (lastApplied === this.lastSequence) site.onView(payload);
    } else if (lastApplied === this.lastSequence) site.onPreview(payload);
  }
}
