// One row of the table of saved runs. It outlives each render, so that typing is never disturbed.

import { createButton, createDiv, createElement, isImeKey } from "../dom.js";
import { renderFacts, renderNote } from "./note_panel.js";

// As in saved_runs/runs.py.
const [MAX_TITLE_LENGTH, MAX_NOTE_LENGTH] = [200, 5000];

export class RunRow {
  /** `list` is the SavedRuns that owns the run `id`. */
  constructor(list, id) {
    const { messages, store } = list;
    Object.assign(this, { list, id });
    const createAction = (label, key, action) => {
      const attributes = { "aria-label": messages[key], title: messages[key] };
      return createButton(label, () => list.editList(action), attributes);
    };
    const createField = (tag, name, attributes) => {
      const oninput = ({ target }) => {
        store.commit([[id, { [name]: target.value }]], `${id} ${name}`);
        list.dialog.renderStatus();
      };
      return createElement(tag, { name, oninput, "aria-label": messages[name], ...attributes });
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter" || isImeKey(event)) return;
      event.preventDefault(); // or it would also click the button that takes the focus
      this.setEditing(false);
    };
    const noteAttributes = { rows: 4, placeholder: messages["note-hint"] };
    this.fields = [
      createField("input", "title", { maxlength: MAX_TITLE_LENGTH, onkeydown }),
      createField("textarea", "note", { maxlength: MAX_NOTE_LENGTH, ...noteAttributes }),
    ];
    this.checkbox = createElement("input", { type: "checkbox", "aria-label": messages.select });
    this.image = createElement("img", { alt: "", onclick: () => list.openRun(id) });
    this.title = createButton("", () => list.openRun(id), { class: "lab-link-button" });
    [this.note, this.settings] = [createDiv(), createElement("td")];
    this.results = Array.from({ length: 5 }, () => createElement("td"));
    this.editButton = createButton("", () => this.setEditing(!this.isEditing));
    const actions = createDiv(
      "lab-button-group",
      this.editButton,
      createAction("↑", "up", () => store.moveRun(id, -1)),
      createAction("↓", "down", () => store.moveRun(id, 1)),
      createAction("✕", "delete", () => store.commit([[id, null]])),
    );
    this.node = createElement(
      "tr",
      { "data-testid": "saved-run" },
      createElement("td", {}, createDiv("lab-run-picture", this.checkbox, this.image)),
      createElement("td", { class: "lab-run-text" }, this.title, this.note, ...this.fields),
      this.settings,
      ...this.results,
      createElement("td", {}, actions),
    );
  }

  setEditing(isEditing) {
    this.isEditing = isEditing;
    this.list.refresh();
    (isEditing ? this.fields[0] : this.editButton).focus();
    if (isEditing) this.fields[0].select();
  }

  /** `description` is Python's, and may be missing. `results` are `[label, text]` pairs. */
  render(run, description, results) {
    const { isEditing, list } = this;
    this.title.textContent = run.title || "…";
    this.editButton.textContent = list.messages[isEditing ? "done" : "edit"];
    this.title.hidden = this.note.hidden = !!isEditing;
    for (const field of this.fields) {
      field.hidden = !isEditing;
      if (field.value !== run[field.name]) field.value = run[field.name];
    }
    this.image.hidden = !run.thumbnail?.startsWith("data:image/");
    if (!this.image.hidden && this.image.src !== run.thumbnail) this.image.src = run.thumbnail;
    if (description && description !== this.description) {
      this.note.replaceChildren(renderNote(description.html));
      this.settings.replaceChildren(renderFacts(description.settings));
    } else if (!description) this.note.textContent = run.note;
    this.description = description;
    this.results.forEach((cell, index) => {
      const [label, text] = results[index] ?? [];
      Object.assign(cell, { textContent: text ?? "", hidden: !label }).dataset.label = label;
    });
  }
}
