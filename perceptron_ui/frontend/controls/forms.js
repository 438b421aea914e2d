// The components with many fields: a form, an editable grid and a read-only table.

import { createDiv, createElement, findNextEmptyField, isImeKey, updateChildren } from "../dom.js";

const ROW_BATCH_SIZE = 100;
let shouldFocusNextForm = false; // true if the last form was submitted by keyboard

/** Return the action of `control`, carrying `value`. */
export const withValue = ({ action: [kind, name] }, value) => [kind, name, value];

const getFields = (parent) => [...parent.querySelectorAll("input, textarea")];
const getValues = (parent) => getFields(parent).map(({ value }) => value);

export function createErrorMessage() {
  const node = createElement("p", { class: "lab-text-block lab-warning", role: "alert" });
  return { node, update: (text) => updateChildren(Object.assign(node, { hidden: !text }), text) };
}

export function createForm({ lines: rows, popover_label: isCollapsible }, { dispatch }) {
  const [fieldRow, buttonRow] = [createDiv("lab-horizontal"), createDiv("lab-horizontal")];
  const form = createElement("form", { class: "lab-form" }, fieldRow, buttonRow);
  form.onsubmit = (event) => event.preventDefault();
  // Enter moves to the next empty field, and submits only if there is none.
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || isImeKey(event) || !event.target.matches("input")) return;
    const emptyField = findNextEmptyField(getFields(form), event.target);
    if (emptyField) event.preventDefault();
    emptyField?.focus();
  };
  const createField = (label, value = "") => {
    const [tag, attributes] =
      rows > 1 ? ["textarea", { rows }] : ["input", { autocomplete: "off" }];
    const field = Object.assign(createElement(tag, attributes), { value });
    return createElement("label", {}, label, field);
  };
  const createSubmitButton = ({ name, label, action, variant }) => {
    const onclick = ({ detail: clickCount }) => {
      if (clickCount > 1) return; // a double click's second click may hit the next question
      shouldFocusNextForm = clickCount === 0;
      dispatch([action[0], action[1], action[2] ?? getValues(form)]);
    };
    const attributes = { class: `lab-button lab-${variant}`, "data-name": name, onclick };
    return createElement("button", attributes, label);
  };

  let cacheKey;
  const update = (control) => {
    if (cacheKey === JSON.stringify(control)) return;
    cacheKey = JSON.stringify(control);
    const drafts = getValues(form);
    const fields = control.fields.map((label, index) => createField(label, drafts[index]));
    fieldRow.replaceChildren(...fields);
    buttonRow.replaceChildren(...control.buttons.map(createSubmitButton));
    if (isCollapsible) updateChildren(summary, control.popover_label);
    else if (shouldFocusNextForm) queueMicrotask(() => getFields(form)[0].focus());
    shouldFocusNextForm = false;
  };
  const summary = createElement("summary");
  if (!isCollapsible) return { node: form, update };
  return { node: createElement("details", { class: "lab-expander" }, summary, form), update };
}

/** The grid always ends with an empty row. Clearing a row's cells removes its point. */
export function createGrid(_, { dispatch }) {
  const [table, errorMessage] = [createElement("table"), createErrorMessage()];
  const [header, body] = [table.createTHead().insertRow(), table.createTBody()];
  let columns;
  let isDirty = false; // typing has not been dispatched yet

  const appendRow = () => {
    const row = body.insertRow();
    for (const name of columns) {
      const attributes = { "aria-label": `${name} ${body.rows.length}`, autocomplete: "off" };
      row.insertCell().append(createElement("input", attributes));
    }
  };
  body.oninput = () => {
    isDirty = true;
    if (getValues(body.lastChild).some(Boolean)) appendRow();
  };
  const update = (control) => {
    body.onchange = () => {
      isDirty = false;
      dispatch(withValue(control, [...body.rows].slice(0, -1).map(getValues)));
    };
    errorMessage.update(control.error);
    if (`${columns}` !== `${control.columns}`) {
      [columns, isDirty] = [control.columns, false];
      header.replaceChildren(...columns.map((name) => createElement("th", {}, name)));
      body.replaceChildren();
    }
    if (isDirty) return;
    while (body.rows.length > control.value.length + 1) body.deleteRow(-1);
    while (body.rows.length < control.value.length + 1) appendRow();
    for (const [index, cell] of getFields(body).entries())
      cell.value =
        control.value[Math.floor(index / columns.length)]?.[index % columns.length] ?? "";
  };
  return { node: createDiv("", createDiv("lab-table", table), errorMessage.node), update };
}

/** A table may have thousands of rows, so they are appended as the user scrolls. */
export function createTable() {
  const node = createElement("div", { class: "lab-table", tabindex: 0 });
  const update = ({ columns }) => {
    const table = createElement("table");
    const [header, body] = [table.createTHead().insertRow(), table.createTBody()];
    header.append(...columns.map(([name]) => createElement("th", {}, name)));
    const appendRows = () => {
      const end = Math.min(columns[0][1].length, body.rows.length + ROW_BATCH_SIZE);
      for (let row = body.rows.length; row < end; row++)
        body.insertRow().append(...columns.map(([, cells]) => createElement("td", {}, cells[row])));
    };
    appendRows();
    node.onscroll = () =>
      node.scrollTop + 3 * node.clientHeight > node.scrollHeight && appendRows();
    node.replaceChildren(table);
  };
  return { node, update };
}
