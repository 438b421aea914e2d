import assert from "node:assert/strict";
import { test } from "node:test";
import { RunStore } from "../../perceptron_ui/frontend/saved_runs/store.js";

/** Like localStorage, its items are its own enumerable properties. */
function createStorage(capacity = Number.POSITIVE_INFINITY) {
  return Object.create({
    getItem(key) {
      return this[key] ?? null;
    },
    setItem(key, value) {
      if (!(key in this) && Object.keys(this).length >= capacity) throw new Error("quota");
      this[key] = value;
    },
    removeItem(key) {
      delete this[key];
    },
  });
}

const createRuns = (...titles) => titles.map((title) => ({ url: "./?", title, note: "" }));
const listTitles = (store) => store.listRuns().map(({ title }) => title);

test("two tabs that write before they see each other lose no run", () => {
  const storages = [createStorage(), createStorage()];
  for (const [index, storage] of storages.entries())
    new RunStore(() => storage).addRuns(createRuns(`${index}`));
  const merged = Object.assign(...storages);
  assert.deepEqual(listTitles(new RunStore(() => merged)).sort(), ["0", "1"]);
});

test("undo reverts a whole edit, and keeps another tab's change to the same run", () => {
  const storage = createStorage();
  const [first, second] = [new RunStore(() => storage), new RunStore(() => storage)];
  const [id] = first.addRuns(createRuns("old"));
  for (const title of ["n", "ne", "new"]) first.commit([[id, { title }]], "title");
  second.commit([[id, { note: "kept" }]]);
  first.undo();
  assert.deepEqual([second.getRun(id).title, second.getRun(id).note], ["old", "kept"]);
});

test("a run that does not fit is reported, and is stored once there is space", () => {
  const storage = createStorage(1);
  const store = new RunStore(() => storage);
  const [id] = store.addRuns(createRuns("a", "b"));
  assert.deepEqual([store.warning, listTitles(store)], ["storage-full", ["a", "b"]]);
  store.commit([[id, null]]);
  assert.deepEqual([store.warning, listTitles(new RunStore(() => storage))], [undefined, ["b"]]);
});

test("with blocked storage the list works in memory", () => {
  const store = new RunStore(() => assert.fail("SecurityError"));
  store.moveRun(store.addRuns(createRuns("a", "b"))[0], 1);
  assert.deepEqual([store.warning, listTitles(store)], ["storage-blocked", ["b", "a"]]);
});

test("a damaged item hides no other run", () => {
  const storage = Object.assign(createStorage(), { "perceptron-lab:saved-run:1": "{" });
  const store = new RunStore(() => storage);
  store.addRuns(createRuns("a"));
  assert.deepEqual(listTitles(store), ["a"]);
});
