// Records a range of frames as a video. MediaRecorder runs in real time, so the frames follow the
// clock: a slow computer drops some, and takes no longer.

import { createElement } from "../dom.js";
import { findLastAtMost } from "../player/timeline.js";
import { Compositor } from "./compositor.js";

// H.264 is requested by name: a plain "video/mp4" may use a codec that slide software cannot play.
const MIME_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm"];
const [START_HOLD_MS, MAX_PLAYBACK_MS, END_HOLD_MS] = [1500, 23_000, 2000];
const MAX_DURATION_MS = 29_500; // the sum of those, and a reserve for stalls
const FRAME_INTERVAL_MS = 30; // every second frame at 60 Hz
const IDLE_INTERVAL_MS = 200; // while nothing moves, so that the encoder can catch up

export function getVideoMimeType() {
  return MIME_TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
}

/** Return the `frames` from one stop to another, their `times` and the `duration`, in ms. */
export function buildSchedule({ timeline, speed }, firstStopIndex, lastStopIndex) {
  const frames = timeline.stops.slice(firstStopIndex, lastStopIndex + 1);
  const offsets = [0];
  for (let index = 0; index < frames.length - 1; index++)
    offsets.push(offsets[index] + 1000 / (speed ? speed * timeline.getRate(index) : 1));
  const timeScale = Math.min(1, MAX_PLAYBACK_MS / offsets.at(-1));
  const times = offsets.map((offset) => START_HOLD_MS + timeScale * offset);
  return { frames, times, duration: times.at(-1) + END_HOLD_MS };
}

/** Fit within 1600 × 900, which an encoder can sustain, but be at least 1280 pixels wide. */
function getVideoScale(width, height) {
  return Math.max(1280 / width, Math.min(1600 / width, 900 / height));
}

/** Return the video as a Blob. Throw if `signal` aborts, or if the computer is too slow. */
export async function recordVideo(player, schedule, signal, onProgress) {
  player.playhead.seek(schedule.frames.at(-1)); // lay out for this frame, whose details are longer
  const compositor = await Compositor.create(player, getVideoScale);
  signal.throwIfAborted();
  player.playhead.seek(schedule.frames[0]);
  compositor.drawFrame();

  const [stream, mimeType] = [compositor.canvas.captureStream(), getVideoMimeType()];
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 8e6 });
  const chunks = [];
  recorder.ondataavailable = ({ data }) => chunks.push(data);
  const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
  const clock = startRecorder(recorder);
  try {
    await playSchedule(compositor, schedule, () => {
      signal.throwIfAborted();
      if (recorder.state === "inactive") throw new Error("recorder.state is inactive");
      if (player.theme.id !== compositor.theme.id)
        throw new Error(`theme.id changed to ${player.theme.id} during the recording`);
      const time = clock.getTime();
      if (time > MAX_DURATION_MS) throw new Error(`time is ${time} ms, over ${MAX_DURATION_MS}`);
      onProgress(time / schedule.duration);
      return time;
    });
  } finally {
    clock.stop();
    for (const track of stream.getTracks()) track.stop();
  }
  await stopped;
  const video = new Blob(chunks, { type: mimeType.split(";")[0] });
  // An encoder that is far behind silently drops the last frames.
  const duration = await readDuration(video);
  if (duration <= schedule.times.at(-1) || duration > MAX_DURATION_MS + 500)
    throw new Error(`duration is ${duration} ms, expected ${schedule.duration}`);
  signal.throwIfAborted();
  return video;
}

/** Return a video's duration in ms, or undefined if the browser has not written it in the file. */
async function readDuration(blob) {
  const video = createElement("video", { preload: "metadata", src: URL.createObjectURL(blob) });
  await new Promise((resolve) => {
    video.onloadedmetadata = video.onerror = resolve;
  });
  URL.revokeObjectURL(video.src);
  return video.duration > 0 && video.duration < Infinity ? 1000 * video.duration : undefined;
}

/** Start `recorder`, and return its clock. Both pause while the tab is hidden and cannot draw. */
function startRecorder(recorder) {
  let [startTime, pauseTime] = [performance.now(), undefined];
  const onVisibilityChange = () => {
    if (document.hidden && recorder.state === "recording") {
      recorder.pause();
      pauseTime = performance.now();
    } else if (!document.hidden && recorder.state === "paused") {
      recorder.resume();
      [startTime, pauseTime] = [startTime + performance.now() - pauseTime, undefined];
    }
  };
  recorder.start();
  onVisibilityChange();
  document.addEventListener("visibilitychange", onVisibilityChange);
  return {
    getTime: () => (pauseTime ?? performance.now()) - startTime,
    stop() {
      document.removeEventListener("visibilitychange", onVisibilityChange);
      recorder.stop();
    },
  };
}

async function playSchedule(compositor, { frames, times }, getTime) {
  const { playhead } = compositor.player;
  let [drawTime, endTime, drawnState] = [0, Infinity, undefined];
  for (;;) {
    await new Promise(requestAnimationFrame);
    const time = getTime();
    const index = drawnState ? findLastAtMost(times, time) : 0; // never drop the first frame
    const isIdle = drawnState?.frame === frames[index] && drawnState.progress === 1;
    if (drawnState && time - drawTime < (isIdle ? IDLE_INTERVAL_MS : FRAME_INTERVAL_MS)) continue;
    if (playhead.frame !== frames[index] || playhead.isPlaying) {
      const interval = times[index] - times[index - 1];
      playhead.seek(frames[index], interval > 125 ? Math.min(450, 0.6 * interval) : 0);
    }
    [drawnState, drawTime] = [playhead.getFrameState(), time];
    compositor.drawFrame(); // even an unchanged frame, or the video would end at its last change
    if (time >= endTime) return;
    // The final hold starts when the last frame is actually drawn.
    if (index === frames.length - 1)
      endTime = Math.min(endTime, time + END_HOLD_MS, MAX_DURATION_MS - 1000);
  }
}
