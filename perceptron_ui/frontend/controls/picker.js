// A button that opens a list of options, in sections and with thumbnails if the control has them.
// Unlike a <select>, it wraps a long label. The list is a popover, so no scrolling parent clips it.

import { createElement, createSvg, setAttributes, updateChildren } from "../dom.js";
import { withValue } from "./forms.js";

const VIEWPORT_MARGIN = 8;

export function createPicker({ name, has_thumbnails: hasThumbnails }, { dispatch, thumbnailUrl }) {
  let control;
  const id = `lab-${name}-options`;
  const list = createElement("div", { id, class: "lab-options", role: "listbox", popover: "" });
  const [label, text] = [createElement("small"), createElement("span")];
  const thumbnail = hasThumbnails && createThumbnail(thumbnailUrl);
  const attributes = { type: "button", role: "combobox", "aria-expanded": false };
  const button = createElement("button", attributes, thumbnail.node, label, text);
  setAttributes(button, { popovertarget: id, "aria-controls": id });

  const createOption = (value, ...children) => {
    const onclick = () => {
      list.hidePopover();
      button.focus();
      dispatch(withValue(control, value));
    };
    const [, fullLabel] = control.options.find(([candidate]) => candidate === value);
    const isSelected = [control.value].flat().includes(value);
    const aria = { role: "option", "aria-label": fullLabel, "aria-selected": isSelected };
    const content = children.length ? children : [fullLabel];
    if (hasThumbnails && !children.length)
      content.unshift(createThumbnail(thumbnailUrl, value).node);
    return createElement("button", { type: "button", tabindex: -1, onclick, ...aria }, ...content);
  };

  /** Return one tile for all `values`. Its thumbnail follows the pointer and the focus. */
  const createSharedTile = (values, shortLabels) => {
    const initialValue = values.includes(control.value) ? control.value : values[0];
    const preview = createThumbnail(thumbnailUrl, initialValue);
    const options = values.map((value, index) => {
      const option = createOption(value, shortLabels[index]);
      option.onpointerenter = option.onfocus = () => preview.show(value);
      return option;
    });
    return createElement("div", { class: "lab-shared-tile" }, preview.node, ...options);
  };

  const createSection = ([title, values, shortLabels]) => {
    const heading = title && createElement("b", { "aria-hidden": true }, title);
    const options = shortLabels.length
      ? [createSharedTile(values, shortLabels)]
      : values.map((value) => createOption(value));
    const body = createElement("div", {}, ...options);
    return createElement("div", { role: "group", "aria-label": title }, heading, body);
  };

  list.onbeforetoggle = ({ newState }) => {
    setAttributes(button, { "aria-expanded": newState === "open" });
    if (newState !== "open") return;
    const allValues = control.options.map(([value]) => value);
    const sections = control.sections.length ? control.sections : [["", allValues, []]];
    list.replaceChildren(...sections.map(createSection));
    requestAnimationFrame(() => {
      positionList(list, button);
      (list.querySelector("[aria-selected=true]") ?? list.querySelector("button")).focus();
    });
  };
  button.onkeydown = (event) => {
    if (!["ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    list.togglePopover(true);
  };
  list.onkeydown = (event) => {
    if (event.key === "Tab" || event.key === "Escape") {
      list.hidePopover();
      button.focus();
    }
    const option = findOptionForKey([...list.querySelectorAll("button")], event);
    if (option) event.preventDefault();
    option?.focus();
  };

  const className = hasThumbnails ? "lab-picker lab-gallery" : "lab-picker";
  return {
    node: createElement("div", { class: className, "data-name": name }, button, list),
    update(nextControl) {
      control = nextControl;
      const isMultiple = Array.isArray(control.value);
      setAttributes(button, { "aria-label": control.label });
      setAttributes(list, { "aria-label": control.label, "aria-multiselectable": isMultiple });
      this.node.classList.toggle("lab-compact", !control.shows_label);
      updateChildren(label, control.label);
      updateChildren(text, new Map(control.options).get(control.value) ?? control.label);
      if (thumbnail) thumbnail.show(control.value);
    },
  };
}

/** `url` is an SVG file with a symbol for each value. */
function createThumbnail(url, initialValue) {
  const symbol = createSvg("use");
  const show = (value) => setAttributes(symbol, { href: `${url}#${value}` });
  if (initialValue) show(initialValue);
  return { node: createSvg("svg", { "aria-hidden": true }, symbol), show };
}

/** Put `list` under `button`, shifted as far as it must be to lie within the viewport. */
function positionList(list, button) {
  const { left, bottom } = button.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const clamp = (start, space) =>
    `${Math.max(VIEWPORT_MARGIN, Math.min(start, space - VIEWPORT_MARGIN))}px`;
  list.style.left = clamp(left, clientWidth - list.offsetWidth);
  list.style.top = clamp(bottom + 4, clientHeight - list.offsetHeight);
}

/** Return the one of `options` that `key` moves to from `target`, if it moves the focus. */
function findOptionForKey(options, { key, target }) {
  const index = options.indexOf(target);
  const direction = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (direction) {
    const origin = target.getBoundingClientRect();
    const getDistance = (option) => {
      const { x, y } = option.getBoundingClientRect();
      const isAhead = (y - origin.y) * direction > 1;
      return isAhead ? Math.hypot(x - origin.x, y - origin.y) : Infinity;
    };
    return options.reduce((a, b) => (getDistance(b) < getDistance(a) ? b : a), target);
  }
  if (/^\S$/.test(key)) {
    const hasInitial = ({ textContent }) => textContent.toLowerCase().startsWith(key.toLowerCase());
    return [...options.slice(index + 1), ...options].find(hasInitial);
  }
  const nextIndex = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[key];
  return nextIndex === undefined ? undefined : options.at(nextIndex % options.length);
}
