// The dialog in which the user selects a range of steps, and records it as a video.

import { createButton, createDiv, createElement, downloadBlob } from "../dom.js";
import { formatHeading } from "../player/details.js";
import { buildSchedule, getVideoMimeType, recordVideo } from "./video_recorder.js";

export function canRecord({ scene, options }) {
  return scene.lastFrame > 0 && !scene.sliders && !options.is_locked && !!getVideoMimeType();
}

export class VideoDialog {
  constructor(player) {
    this.player = player;
  }

  /** It is modal, so that nothing else moves the playhead. `warningKey` is a catalogue key. */
  open(warningKey) {
    const { scene, playhead, root } = this.player;
    if (this.dialog) return;
    playhead.pause();
    this.originalFrame = playhead.frame;
    const endIndex = Math.max(1, playhead.timeline.getStopIndex(playhead.endFrame));
    this.sliders = [this.createSlider("video-first", 0), this.createSlider("video-last", endIndex)];
    this.message = createElement("span", { role: "status" });
    const progressLabel = scene.translate("video-progress");
    this.progressBar = createElement("progress", { "aria-label": progressLabel });
    this.recordButton = createButton(scene.translate("record"), () => this.record());
    this.recordButton.autofocus = true;
    const cancelButton = createButton(scene.translate("cancel"), () => this.close());
    const title = scene.translate("video-title");
    const dialog = createElement(
      "dialog",
      { class: "lab-video-dialog", role: "dialog", tabindex: -1, "aria-label": title },
      createElement("b", {}, title),
      ...this.sliders.map(({ parentNode }) => parentNode),
      this.message,
      this.progressBar,
      createDiv("", this.recordButton, cancelButton),
    );
    dialog.onclose = () => dialog === this.dialog && this.close();
    this.dialog = dialog;
    this.update(warningKey);
    root.append(dialog);
    dialog.showModal();
  }

  /** Abort any recording, and return to the frame at which the dialog was opened. */
  close() {
    const { dialog } = this;
    if (!dialog) return;
    this.recording?.abort();
    this.dialog = this.recording = undefined;
    dialog.close();
    dialog.remove();
    this.player.playhead.seek(this.originalFrame);
  }

  /** Call this just before loading a scene. An open dialog reopens with that scene's steps. */
  reopen() {
    if (!this.dialog) return;
    const warningKey = this.recording && "video-changed";
    this.close();
    queueMicrotask(() => canRecord(this.player) && this.open(warningKey));
  }

  /** Return a range input over the timeline's stops. Its parent node is its label. */
  createSlider(labelKey, value) {
    const { scene, playhead } = this.player;
    const [label, max] = [scene.translate(labelKey), playhead.timeline.lastIndex];
    const slider = createElement("input", { type: "range", max, value, "aria-label": label });
    slider.oninput = () => this.onSliderInput(slider);
    const caption = createElement("span", { class: "lab-muted" }, label);
    createElement("label", {}, caption, createElement("span"), slider);
    return slider;
  }

  /** Keep the first stop before the last, and seek to the one that has changed. */
  onSliderInput(slider) {
    const [[first, last], { playhead }] = [this.sliders, this.player];
    if (slider === last) first.value = Math.min(first.valueAsNumber, last.valueAsNumber - 1);
    last.value = Math.max(last.valueAsNumber, first.valueAsNumber + 1);
    first.value = Math.min(first.valueAsNumber, last.valueAsNumber - 1);
    playhead.seek(playhead.timeline.stops[slider.valueAsNumber]);
    this.update();
  }

  get schedule() {
    return buildSchedule(this.player.playhead, ...this.sliders.map(({ value }) => +value));
  }

  update(warningKey) {
    const { scene, playhead } = this.player;
    for (const slider of this.sliders) {
      const frame = playhead.timeline.stops[slider.valueAsNumber];
      const detailFrame = scene.getDetailFrame(frame, playhead.mode);
      const heading = formatHeading({ ...this.player.getFrameState(), frame, detailFrame });
      slider.previousSibling.textContent = heading;
      slider.setAttribute("aria-valuetext", heading);
    }
    const key = warningKey ?? (this.recording ? "video-recording" : "video-length");
    const seconds = Math.round(this.schedule.duration / 1000);
    this.message.textContent = scene.translate(key, { seconds });
    this.message.className = warningKey ? "lab-error-text" : "";
    for (const control of [...this.sliders, this.recordButton]) control.disabled = !!this.recording;
    this.progressBar.value = 0;
  }

  async record() {
    this.recording = new AbortController();
    const { signal } = this.recording;
    this.dialog.focus(); // not Cancel, which a second Enter would press
    this.update();
    try {
      const onProgress = (fraction) => this.progressBar.setAttribute("value", fraction);
      const video = await recordVideo(this.player, this.schedule, signal, onProgress);
      downloadBlob(this.player.scene.getFileName(video.type.split("/")[1]), video);
      this.close();
    } catch (error) {
      if (signal.aborted) return;
      console.warn(error);
      this.recording = undefined;
      this.update("video-failed");
    }
  }
}
