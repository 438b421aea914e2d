// The host of a saved HTML file or a notebook cell: runs or the lesson, without Python.

import { Page } from "../controls/page.js";
import { Player } from "../player/player.js";
import { NotePanel } from "../saved_runs/note_panel.js";
import { LessonViews, readViews } from "./precomputed_views.js";

const isProjectorAction = ([kind, , value]) => kind === "set" && "present" in value;

/** `openStream()` resolves to the stream of the file's views. A run has one view. */
export async function showRun(parent, openStream) {
  const [view] = (await readViews(await openStream())).values();
  const player = new Player(() => window.Plotly, { canDispatch: () => false });
  player.attach(parent);
  player.load(view.playback, view.scene);
}

/** The URL's fragment holds the screen's key, so that a reload restores the screen. */
export async function showLesson(parent, openStream) {
  const dispatch = (action) => {
    if (isProjectorAction(action)) player.options.present = !!action[2].present;
    lesson.applyAction(isProjectorAction(action) ? player.options.navigation.current : action);
    history.replaceState(null, "", `#${player.options.navigation.current[2]}`);
  };
  const canDispatch = (action) => action[0] === "screen" || isProjectorAction(action);
  const player = new Player(() => window.Plotly, { dispatch, canDispatch });
  const page = new Page(player, ["sidebar"]);
  const lesson = new LessonViews({ player, openStream, showView: (view) => page.showView(view) });
  page.attach(parent);
  await lesson.load(document.documentElement.lang);
  const candidates = [location.hash.slice(1), ...lesson.views.keys()];
  lesson.applyAction(["screen", "", candidates.find((key) => lesson.views.has(key))]);
}

/** The URL's fragment holds the run's number, so that a reload restores the run. */
export async function showSavedRuns(parent, openStream) {
  const views = [...(await readViews(await openStream())).values()];
  let present = false;
  const loadView = (index) => {
    player.load({ ...views[index].playback, present }, views[index].scene);
    history.replaceState(null, "", `#${index + 1}`);
  };
  const dispatch = (action) => {
    present = !!action[2].present;
    loadView(panel.index);
  };
  const player = new Player(() => window.Plotly, { dispatch, canDispatch: isProjectorAction });
  const options = views.map(({ playback }) => playback.saved_runs);
  const slides = options.map(({ slide }) => slide);
  const panel = new NotePanel(player, slides, options[0].messages, loadView);
  player.attach(parent);
  const index = Number(location.hash.slice(1)) - 1;
  panel.select(index in views ? index : 0);
}
