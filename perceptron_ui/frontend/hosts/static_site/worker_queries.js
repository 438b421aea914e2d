// The player's queries (see hosts/queries.py), which the worker answers between its other tasks.

export class WorkerQueries {
  pending = new Map(); // `{ message, resolve }` by id
  lastId = 0;

  constructor(client) {
    this.client = client;
  }

  /** Resolve to Python's response. The query waits while Python loads. A "task" returns bytes. */
  send(name, request, kind = "query") {
    const message = { kind, id: ++this.lastId, name, request: JSON.stringify(request) };
    if (this.client.isReady) this.client.worker.postMessage(message);
    return new Promise((resolve) => this.pending.set(message.id, { message, resolve }));
  }

  /** Call this when a worker has become ready. */
  sendPending() {
    for (const { message } of this.pending.values()) this.client.worker.postMessage(message);
  }

  onResponse({ id, response, bytes }) {
    this.pending.get(id).resolve(bytes ?? JSON.parse(response));
    this.pending.delete(id);
  }
}
