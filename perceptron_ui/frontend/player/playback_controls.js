// The playback buttons, the scrubber and the step mode selector.

import {
  createButton,
  createDiv,
  createElement,
  createSvg,
  setAttributes,
  updateChildren,
} from "../dom.js";

const ICON_PATHS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M16 5v14L6 12z",
  play: "M8 4v16l13-8z",
  pause: "M6 4h4.5v16H6zM13.5 4H18v16h-4.5z",
  forward: "M8 5v14l10-7z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};

function createIcon(name) {
  const path = createSvg("path", { d: ICON_PATHS[name] });
  return createSvg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, path);
}

export class PlaybackControls {
  constructor(playhead, onModeChange) {
    Object.assign(this, { playhead, onModeChange });
    this.playButton = createButton(createIcon("play"), () => playhead.togglePlayback());
    this.playButton.className = "lab-play";
    const oninput = () => playhead.seek(playhead.timeline.stops[this.scrubber.valueAsNumber]);
    // The scrubber is never replaced, so that a new scene does not interrupt a drag.
    this.scrubber = createElement("input", { type: "range", min: 0, oninput });
    const children = [createDiv(), createElement("span"), this.scrubber, createDiv()];
    this.node = createDiv("lab-playback-controls", ...children);
  }

  render({ isLocked }) {
    const { playhead } = this;
    const { scene } = playhead;
    this.scrubber.max = playhead.timeline.lastIndex;
    this.node.classList.toggle("lab-invisible", scene.lastFrame < 1 || isLocked);
    this.node.hidden = !!scene.sliders;
    const cacheKey = [scene.lang, scene.modes, playhead.mode, scene.timeline].join();
    if (cacheKey === this.cacheKey) return;
    this.cacheKey = cacheKey;
    const createIconButton = (name, onClick) => {
      const title = scene.translate(name);
      return createButton(createIcon(name), onClick, { "aria-label": title, title });
    };
    const onchange = () => this.onModeChange(select.value);
    const select = createElement("select", { "aria-label": scene.translate("step-by"), onchange });
    for (const mode of scene.modes ?? [])
      select.add(new Option(scene.translate(`by-${mode}`), mode));
    select.value = playhead.mode;
    this.scrubber.setAttribute("aria-label", scene.timeline ?? scene.translate("timeline"));
    const [buttonGroup, scrubberLabel, , selectContainer] = this.node.children;
    updateChildren(
      buttonGroup,
      createIconButton("first", () => playhead.seek(0)),
      createIconButton("back", () => playhead.step(-1)),
      this.playButton,
      createIconButton("forward", () => playhead.step(1)),
      createIconButton("last", () => playhead.seekToEnd()),
    );
    updateChildren(scrubberLabel, scene.timeline);
    updateChildren(selectContainer, select.length > 1 && select);
  }

  update(heading) {
    const { scene, timeline, frame, isPlaying } = this.playhead;
    this.scrubber.value = timeline.getStopIndex(frame);
    if (!isPlaying) this.scrubber.setAttribute("aria-valuetext", heading);
    const iconName = isPlaying ? "pause" : "play";
    setAttributes(this.playButton, { "aria-label": scene.translate(iconName) });
    setAttributes(this.playButton.querySelector("path"), { d: ICON_PATHS[iconName] });
  }
}
