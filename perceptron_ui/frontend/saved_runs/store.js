// The list of saved runs in localStorage. Each run has its own key, so two tabs that write at once
// never overwrite each other's runs.

const KEY_PREFIX = "perceptron-lab:saved-run:";
const TEXT_FIELDS = ["url", "title", "note"];

function parseRun(text) {
  try {
    const run = JSON.parse(text);
    return TEXT_FIELDS.every((name) => typeof run[name] === "string") ? run : undefined;
  } catch {
    return undefined;
  }
}

export class RunStore {
  unstored = new Map(); // the runs that the storage has refused, by id
  undoStack = []; // of lists of [id, the fields that restore it, or null]

  /** `getStorage()` returns a Storage. It throws where the browser blocks that. */
  constructor(getStorage) {
    this.getStorage = getStorage;
  }

  get storage() {
    try {
      return this.getStorage() ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** The key of the message that says why runs do not last, if they do not. */
  get warning() {
    if (!this.storage) return "storage-blocked";
    return this.unstored.size ? "storage-full" : undefined;
  }

  getRun(id) {
    return this.unstored.get(id) ?? parseRun(this.storage?.getItem(KEY_PREFIX + id));
  }

  listRuns() {
    const keys = Object.keys(this.storage ?? {}).filter((key) => key.startsWith(KEY_PREFIX));
    const storedIds = keys.map((key) => key.slice(KEY_PREFIX.length));
    return [...new Set([...storedIds, ...this.unstored.keys()])]
      .map((id) => ({ ...this.getRun(id), id }))
      .filter(({ url }) => url)
      .sort((first, second) => first.position - second.position);
  }

  /** Append `runs`, and return their ids. */
  addRuns(runs) {
    // The fraction keeps apart the positions that two tabs choose at the same time.
    const start = (this.listRuns().at(-1)?.position ?? 0) + 1 + Math.random();
    const changes = runs.map((run, index) => {
      const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
      return [id, { ...run, position: start + index }];
    });
    this.commit(changes);
    return changes.map(([id]) => id);
  }

  /** Swap a run with the next one in `direction`, which is 1 or -1. */
  moveRun(id, direction) {
    const runs = this.listRuns();
    const index = runs.findIndex((run) => run.id === id);
    const [run, neighbour] = [runs[index], runs[index + direction]];
    if (!run || !neighbour) return;
    this.commit([
      [id, { position: neighbour.position }],
      [neighbour.id, { position: run.position }],
    ]);
  }

  /** Apply `changes` as one step of undo. Successive ones with the same `groupKey` share a step. */
  commit(changes, groupKey) {
    const inverse = this.applyChanges(changes);
    if (inverse.length && (!groupKey || groupKey !== this.groupKey)) this.undoStack.push(inverse);
    this.groupKey = groupKey;
  }

  undo() {
    this.applyChanges(this.undoStack.pop() ?? []);
    this.groupKey = undefined;
  }

  /** Merge each `[id, fields]` into its run, or for null delete it. Return the inverse changes. */
  applyChanges(changes) {
    const inverse = [];
    for (const [id, fields] of changes) {
      const run = this.getRun(id);
      if (!run && !fields?.url) continue; // another tab has deleted it
      const entries = Object.keys(fields ?? run).map((name) => [name, run?.[name]]);
      inverse.push([id, run ? Object.fromEntries(entries) : null]);
      if (fields) this.unstored.set(id, { ...run, ...fields });
      else {
        this.unstored.delete(id);
        this.storage?.removeItem(KEY_PREFIX + id);
      }
    }
    this.flush();
    return inverse;
  }

  flush() {
    for (const [id, run] of this.unstored) {
      try {
        this.storage.setItem(KEY_PREFIX + id, JSON.stringify(run));
        this.unstored.delete(id);
      } catch {
        // `warning` reports it, and the next change tries again.
      }
    }
  }
}
