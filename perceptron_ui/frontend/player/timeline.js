// The stops (the frames that playback shows in a step mode), and the playback rate.

const MAX_DURATION_SECONDS = 26; // at normal speed
const WARM_UP_SECONDS = 1.5;

export class Timeline {
  /** With `includesUpdates`, the updates within each epoch are stops too. */
  constructor(scene, mode, includesUpdates = false) {
    const { step, is_update: isUpdate } = scene.arrays;
    const isStop = {
      epoch: (frame) => step[frame] % scene.per_epoch === 0 || (includesUpdates && isUpdate[frame]),
      update: (frame) => isUpdate[frame],
    }[mode];
    const requiredFrames = [0, scene.end_frame, scene.lastFrame];
    this.stops = [];
    for (let frame = 0; frame <= scene.lastFrame; frame++)
      if (!isStop || isStop(frame) || requiredFrames.includes(frame)) this.stops.push(frame);
    this.lastIndex = this.stops.length - 1;
    this.initialRate = scene.slides ? 3 : this.stops.length > 200 ? 2 : 1.1; // stops per second
    this.initialRate = scene.initial_rate ?? this.initialRate;
    this.rampLength = findRampLength(this.stops.length, this.initialRate);
    this.warmUpCount = this.getStopIndex(scene.warm_up_frame ?? 0);
  }

  /** Return the index of the last stop at or before `frame`. */
  getStopIndex(frame) {
    return findLastAtMost(this.stops, frame);
  }

  /** Return the stop after (`direction` = 1) or before (-1) `frame`. */
  getAdjacentStop(frame, direction) {
    const index = direction > 0 ? this.getStopIndex(frame) + 1 : this.getStopIndex(frame - 1);
    return this.stops[Math.min(index, this.lastIndex)];
  }

  /** Return stops per second. It grows with `stopIndex`, because most learning happens early. */
  getRate(stopIndex) {
    const warmUpRate = stopIndex < this.warmUpCount ? this.warmUpCount / WARM_UP_SECONDS : 0;
    return Math.max(warmUpRate, this.initialRate * (1 + stopIndex / this.rampLength));
  }
}

/** Return the longest ramp with which `stopCount` stops play within MAX_DURATION_SECONDS. */
function findRampLength(stopCount, initialRate) {
  let length = 1e6;
  while ((length / initialRate) * Math.log1p(stopCount / length) > MAX_DURATION_SECONDS)
    length *= 0.95;
  return length;
}

/** Binary search: return the index of the last item of `sorted` that is at most `value`, or 0. */
export function findLastAtMost(sorted, value) {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Return at most 12 of `stops`: the first four, and then geometrically spaced ones. */
export function selectKeyFrames(stops) {
  if (stops.length <= 12) return stops;
  const ratio = (stops.length - 1) / 3;
  const laterIndices = [1, 2, 3, 4, 5].map((power) => Math.round(3 * ratio ** (power / 5)));
  return [...new Set([0, 1, 2, 3, ...laterIndices])].map((index) => stops[index]);
}
