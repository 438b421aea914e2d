// Renders the controls of views/controls.py. A component is `{ node, update(control, host) }`.
// It is reused while its key is unchanged, so that typing, dragging and focus survive a new view.

import { createDiv, createElement, setAttributes, updateChildren } from "../dom.js";
import { createErrorMessage, createForm, createGrid, createTable, withValue } from "./forms.js";
import { createPicker } from "./picker.js";
import { createSlider } from "./slider.js";

const componentsByParent = new WeakMap(); // each value is a Map from key to component

export function renderControls(parent, controls, host) {
  const [oldComponents, components] = [componentsByParent.get(parent) ?? new Map(), new Map()];
  for (const control of controls.filter((candidate) => isUsable(candidate, host))) {
    const { type, name, label, text, html } = control;
    let key = [type, name ?? label, control.variant, text, html].join();
    while (components.has(key)) key += "+";
    components.set(key, oldComponents.get(key) ?? COMPONENT_FACTORIES[type](control, host));
    components.get(key).update?.(control, host);
  }
  for (const [key, { node }] of oldComponents) if (!components.has(key)) node.remove();
  [...components.values()].forEach(({ node }, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
  componentsByParent.set(parent, components);
}

/** Whether the host can dispatch all of a control's actions. A standalone page has no Python. */
function isUsable(control, { canDispatch }) {
  return (control.buttons ?? [control]).every(({ action }) => !action || canDispatch(action));
}

function createTextBlock({ text, html, variant }) {
  const tag = { title: "h1", headline: "h2", more: "details" }[variant] ?? (html ? "div" : "p");
  const role = ["success", "warning", "error"].includes(variant) ? "alert" : undefined;
  const node = createElement(tag, { class: `lab-text-block lab-${variant}`, role }, text);
  if (html) node.innerHTML = html; // from the lesson's Markdown, which cannot contain raw HTML
  if (variant !== "more") return { node };
  const heading = node.firstElementChild;
  heading.replaceWith(createElement("summary", {}, heading.textContent));
  let wasProjectorMode;
  const update = (_, { isProjectorMode }) => {
    if (isProjectorMode !== wasProjectorMode) node.open = !isProjectorMode;
    wasProjectorMode = isProjectorMode;
  };
  return { node, update };
}

/** Return a component of `input`, a label and a tooltip. It calls `updateInput(control)`. */
function createField(input, updateInput, ...extraChildren) {
  input.id = `lab-${Math.random().toString(36).slice(2)}`;
  const label = createElement("label", { for: input.id });
  const tooltip = createElement("span", { role: "tooltip" });
  const help = createElement("span", { class: "lab-help", tabindex: 0 }, "?", tooltip);
  return {
    node: createDiv("lab-input", label, help, input, ...extraChildren),
    update(control) {
      updateInput(control);
      this.control = control;
      setAttributes(this.node, { "data-name": control.name });
      label.className = control.shows_label === false ? "lab-visually-hidden" : "";
      updateChildren(label, control.label);
      updateChildren(tooltip, control.help);
      help.hidden = !control.help || control.stops?.length > 0; // a slider shows it
    },
  };
}

function createTextInput({ stops }, host) {
  const input = createElement("input", { type: "text", autocomplete: "off" });
  const slider = stops.length && createSlider(host, (value) => Object.assign(input, { value }));
  const errorMessage = createErrorMessage();
  let isDirty = false; // typing has not been dispatched yet
  const updateInput = (control) => {
    errorMessage.update(control.error);
    if (slider) slider.update(control);
    if (!isDirty && !slider.isDragging) input.value = control.value;
  };
  const field = createField(input, updateInput, slider.node, errorMessage.node);
  field.node.classList.toggle("lab-slider-field", !!slider);
  input.oninput = input.onblur = ({ type }) => {
    isDirty = type === "input";
  };
  input.onchange = () => {
    isDirty = false;
    host.dispatch(withValue(field.control, input.value));
  };
  return field;
}

function createToggle(_, { dispatch }) {
  const onchange = () => dispatch(withValue(field.control, input.checked));
  const input = createElement("input", { type: "checkbox", onchange });
  const field = createField(input, ({ value }) => Object.assign(input, { checked: value }));
  field.node.classList.add("lab-toggle");
  return field;
}

function createSelect(_, { dispatch }) {
  const onchange = () => dispatch(withValue(field.control, select.value));
  const select = createElement("select", { onchange });
  const field = createField(select, (control) => {
    if (`${control.options}` !== `${field.control?.options}`)
      select.replaceChildren(...control.options.map(([value, text]) => new Option(text, value)));
    select.value = control.value;
  });
  return field;
}

function createExpander(_, { dispatch }) {
  const [summary, body] = [createElement("summary"), createDiv()];
  const node = createElement("details", { class: "lab-expander" }, summary, body);
  const reveal = () => node.closest(".lab-footer") && node.scrollIntoView({ block: "nearest" });
  let wasOpen;
  const update = (control, host) => {
    summary.onclick = () => dispatch(withValue(control, !node.open));
    updateChildren(summary, control.label);
    if (control.value && !wasOpen) requestAnimationFrame(reveal);
    node.open = wasOpen = control.value;
    renderControls(body, control.controls, host);
  };
  return { node, update };
}

function createGroup({ name, is_horizontal, is_inline }) {
  const className = is_inline ? "lab-inline" : is_horizontal ? "lab-horizontal" : "lab-vertical";
  const node = createElement("div", { class: className, "data-name": name });
  return { node, update: ({ controls }, host) => renderControls(node, controls, host) };
}

function createActionButton({ name }, { dispatch }) {
  const node = createElement("button", { type: "button", "data-name": name });
  const update = ({ label, action, variant, is_full_width }) => {
    updateChildren(node, label);
    Object.assign(node, { disabled: !action, onclick: () => dispatch(action) });
    node.className = `lab-button lab-${variant} ${is_full_width ? "lab-full-width" : ""}`;
  };
  return { node, update };
}

/** hosts/url_writer.js handles its clicks. */
function createPageLink({ label }) {
  const node = createElement("a", { class: "lab-page-link" }, label);
  const update = (control) =>
    setAttributes(node, {
      href: control.url,
      "data-action": JSON.stringify(control.action),
      "aria-current": control.is_current ? "page" : "false",
    });
  return { node, update };
}

const COMPONENT_FACTORIES = {
  TextBlock: createTextBlock,
  TextInput: createTextInput,
  Toggle: createToggle,
  Select: createSelect,
  Picker: createPicker,
  Expander: createExpander,
  Group: createGroup,
  Button: createActionButton,
  PageLink: createPageLink,
  Form: createForm,
  Grid: createGrid,
  Table: createTable,
};
