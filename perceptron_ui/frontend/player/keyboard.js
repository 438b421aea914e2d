// Keyboard shortcuts, including the keys that presenter remotes send.

import { getSweepKeyHandler } from "./sweep_selection.js";

// Some remotes send arrow keys. Up and Down scroll the page, except in projector mode.
const STEP_DIRECTIONS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
const PROJECTOR_STEP_DIRECTIONS = { ArrowDown: 1, ArrowUp: -1 };
const REMOTE_KEYS = new Set(["PageDown", "PageUp", "F5"]); // no field or widget uses these
const TEXT_ENTRY_SELECTOR =
  "textarea, input:not([type=range], [type=checkbox], [type=radio], [role=combobox]), .lab-menu select, .lab-table, .lab-pad, [role=dialog], [role=listbox], [role=menu], [aria-expanded=true][role=combobox], [data-testid=stDataFrame]";
const WIDGET_SELECTOR =
  "button, a, summary, select, input, [role=slider], [role=radio], [role=tab]";

// The attached players. The first receives the keys; a click or the focus moves one to the front.
let players = [];

export function listenToKeyboard(player, signal) {
  const listenerOptions = { capture: true, signal };
  const removePlayer = () => {
    players = players.filter((other) => other !== player);
  };
  const activatePlayer = () => {
    removePlayer();
    players.unshift(player);
  };
  players.push(player);
  signal.addEventListener("abort", removePlayer);
  for (const type of ["pointerdown", "focusin"])
    player.root.addEventListener(type, activatePlayer, listenerOptions);

  // A widget handles its own keys only if Tab focused it. After a click on one, Space and the
  // arrows still control the player, as a presenter expects.
  let isKeyboardFocus = false;
  const onPointerDown = () => {
    isKeyboardFocus = false;
  };
  const onKeyDown = (event) => {
    if (event.key === "Tab") isKeyboardFocus = true;
    if (event.ctrlKey || event.metaKey || event.altKey || !player.scene) return;
    if (player !== players[0]) return;
    const handler = getSweepKeyHandler(player, event) ?? getKeyHandler(player, event.key);
    if (!handler || isHandledByTarget(event, isKeyboardFocus, player)) return;
    event.preventDefault();
    event.stopPropagation();
    // Otherwise the keyup of Space would click the widget.
    if (event.key === " " && event.target.matches(WIDGET_SELECTOR)) event.target.blur();
    handler();
  };
  document.addEventListener("pointerdown", onPointerDown, listenerOptions);
  document.addEventListener("keydown", onKeyDown, listenerOptions);
}

function isHandledByTarget({ target, key }, isKeyboardFocus, { options, playbackControls }) {
  if (target.closest(TEXT_ENTRY_SELECTOR))
    return !(REMOTE_KEYS.has(key) && target.matches("input:not([role=combobox])"));
  if (key === "f") return target.matches("select, [role=combobox]"); // they search by typing
  if (target.closest(".lab-sliders") && !options.present) return key.startsWith("Arrow");
  if (!isKeyboardFocus || REMOTE_KEYS.has(key) || !target.closest(WIDGET_SELECTOR)) return false;
  if (target === playbackControls.scrubber) return false;
  return key === " " || !target.matches("a, summary, button:not([role])");
}

function getKeyHandler({ playhead, remote, options, scene, chartFocus }, key) {
  if (key === "f") return () => chartFocus.enlargeNext();
  const direction = STEP_DIRECTIONS[key] ?? (options.present && PROJECTOR_STEP_DIRECTIONS[key]);
  if (direction) return () => remote.step(direction);
  if (key === " " || (key === "F5" && options.present))
    return () => scene.sliders || remote.togglePlayback();
  if (options.is_locked || scene.sliders) return undefined;
  return { Home: () => playhead.seek(0), End: () => playhead.seekToEnd() }[key];
}
