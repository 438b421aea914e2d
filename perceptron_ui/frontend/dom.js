// DOM helpers. Strings are always inserted as text nodes, never parsed as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const REUSABLE_NODE_NAMES = ["DIV", "SPAN", "B", "PRE", "#text"]; // these carry no listeners

export function createElement(tag, attributes = {}, ...children) {
  return initializeElement(document.createElement(tag), attributes, children);
}

export function createSvg(tag, attributes = {}, ...children) {
  return initializeElement(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

export function createButton(label, onclick, attributes = {}) {
  return createElement("button", { type: "button", onclick, ...attributes }, label);
}

export function createDiv(className, ...children) {
  return createElement("div", { class: className }, ...children);
}

/** Attributes named "on…" are listeners. Undefined attributes and falsy children are skipped. */
function initializeElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** Set only the attributes that differ: even an equal value can trigger a style recalculation. */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes))
    if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, value);
}

/**
 * Make `parent` contain `children` (nodes or strings; falsy ones are skipped), changing only what
 * differs. If the focused control is replaced, the control at the same index takes the focus.
 */
export function updateChildren(parent, ...children) {
  const getControls = () => [...parent.querySelectorAll("button, select, input")];
  const focusIndex = getControls().indexOf(document.activeElement);
  const toNode = (child) => (child instanceof Node ? child : new Text(child));
  patchChildren(parent, children.filter(Boolean).map(toNode));
  if (focusIndex >= 0) getControls()[focusIndex]?.focus({ preventScroll: true });
}

function patchChildren(parent, children) {
  children.forEach((child, index) => {
    const current = parent.childNodes[index];
    if (current === child) return;
    if (!current) parent.append(child);
    else if (current.nodeName !== child.nodeName || !REUSABLE_NODE_NAMES.includes(child.nodeName))
      current.replaceWith(child);
    else if (child instanceof Text) {
      if (current.data !== child.data) current.data = child.data;
    } else {
      for (const name of current.getAttributeNames())
        if (!child.hasAttribute(name)) current.removeAttribute(name);
      for (const { name, value } of child.attributes) setAttributes(current, { [name]: value });
      patchChildren(current, [...child.childNodes]);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

/** Resolve after the next animation frame has been painted. */
export function waitForPaint() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

export function downloadBlob(fileName, blob) {
  const href = URL.createObjectURL(blob);
  createElement("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Return a pointer event's `[x, y]` in pixels from the top left corner of `element`. */
export function getPointerPosition(event, element) {
  const { left, top } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** Whether a key event belongs to an input method. Safari ends the composition before its Enter. */
export function isImeKey(event) {
  return event.isComposing || event.keyCode === 229;
}

/** Return the first empty field after `field` in `fields`, if `field` is among them. */
export function findNextEmptyField(fields, field) {
  const index = fields.indexOf(field);
  return index < 0 ? undefined : fields.slice(index + 1).find(({ value }) => !value.trim());
}
