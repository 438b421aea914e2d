// The run before the last change of a setting. The charts draw it faintly, to show the effect.

export class PreviousRun {
  /** Call this with each scene that the player loads. Only a final, committed one is kept. */
  update(scene, { isPreview, shows_previous_run: isEnabled }, shouldReset) {
    if (shouldReset) this.currentScene = this.candidate = undefined;
    const isChanged = scene.id !== this.currentScene?.id;
    const other = isChanged ? this.currentScene : this.candidate;
    if (!isPreview && !scene.is_partial)
      Object.assign(this, { currentScene: scene, candidate: other });
    this.scene = isEnabled && other && isComparable(scene, other) ? other : undefined;
  }
}

/** Whether two scenes are single runs on the same points, which end with different weights. */
function isComparable(scene, other) {
  const getResult = (run) => `${run.getPlotWeights(run.lastFrame)}`;
  return (
    ["run", "network"].includes(scene.kind) &&
    ["kind", "data_id"].every((name) => scene[name] === other[name]) &&
    getResult(scene) !== getResult(other)
  );
}
