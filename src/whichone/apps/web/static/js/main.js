// Waits for the models, opens scenes, keeps them over a reload, and wires the parts together.

import * as api from "./api.js";
import { Conversation } from "./conversation.js";
import { $, notice, onSubmit, pause } from "./dom.js";
import { askForFiles, setUpFiles } from "./files.js";
import { closeInspector, inspect, setUpInspector } from "./inspector.js";
import { follow } from "./live.js";
import * as log from "./log.js";
import { setNames } from "./names.js";
import { OF_SERVER, ofFiles, ofSaved } from "./origins.js";
import { inPageWords } from "./remedies.js";
import { server } from "./requests.js";
import * as stage from "./stage.js";
import { refreshWords } from "./words.js";

const POLL_S = 0.4;
const SAVED = "whichone-scene";

/** {origin, scene, conversation} */
let current = null;
/** {controller, isSendWanted}, while a scene opens. */
let opening = null;
/** What to do once the server is back, if a scene could not be opened without it. */
let retry = null;

/** `choose(health)` gives the origin, or nothing to open none. The scene that is there stays if this fails. */
async function open(choose) {
  opening?.controller.abort();
  const mine = (opening = { controller: new AbortController(), isSendWanted: false });
  const { signal } = mine.controller;
  let origin = (retry = null);
  notice("scene-problem", null);
  stage.showWork("Opening");
  try {
    const health = await healthWhenReady(signal);
    refreshWords();
    origin = await choose(health);
    signal.throwIfAborted();
    if (origin) {
      stage.showWork(origin.work);
      const scene = await origin.make(signal, health);
      const pictureUrl = await api.picture(scene, signal);
      signal.throwIfAborted();
      show(origin, scene, pictureUrl);
      if (mine.isSendWanted) send();
    }
  } catch (error) {
    if (error.isOfServer && opening === mine) retry = () => open(choose);
    else if (!signal.aborted) explain(error, origin);
  }
  if (opening !== mine) return;
  opening = null;
  stage.showWork(null);
}

async function healthWhenReady(signal) {
  const startMs = performance.now();
  for (; ; await pause(POLL_S)) {
    const health = await api.health(signal);
    $("open-live").hidden = !health.live;
    $("open-simulated").disabled = !health.simulator;
    if (!health.simulator) $("open-simulated").title = "The server was installed without the simulator";
    if (health.status !== "loading") return health;
    stage.showWork(`${health.step} (${Math.round((performance.now() - startMs) / 1000)} s)`, health.progress || undefined);
  }
}

function show(origin, scene, pictureUrl) {
  if (current) api.release(current.scene);
  closeInspector();
  setNames({});
  stage.showScene(scene, pictureUrl);
  $("scene-title").textContent = origin.title;
  notice("scene-doubts", scene.warnings.map((warning) => `${inPageWords(200, warning)}.`).join(" "), changing(origin));
  converse(origin, scene, origin.saved);
}

function converse(origin, scene, saved) {
  current?.conversation.end();
  const onGone = (error) => {
    follow(null);
    explain(error, origin);
  };
  current = { origin, scene, conversation: new Conversation(scene, { suggestions: origin.suggestions, onGone }, saved) };
  follow(scene.live ? current.conversation : null);
}

function explain(error, origin) {
  if (origin?.saved && !current) log.reset(origin.saved.lines);
  const again = origin?.fields ? origin : OF_SERVER[origin?.key];
  if (error.isSceneGone) notice("scene-problem", error.message, again && { "Open it again": () => open(() => again) });
  else notice("scene-problem", error.message, changing(origin));
}

function changing(origin) {
  return origin?.fields && { "Change the files…": () => askForFiles(origin.fields) };
}

function pick(thing) {
  if (current.conversation.isAsking) current.conversation.pointAt(thing);
  else inspect(current.scene, thing);
}

// While a scene opens the text waits in its field, since it is meant for that scene and no other.
function send() {
  const text = $("line").value.trim();
  if (!text) return;
  if (!current) {
    if ($("scene-problem").hidden) notice("scene-problem", "Open a frame first.");
    $("scene-problem").scrollIntoView({ block: "nearest" });
    return;
  }
  $("line").value = "";
  current.conversation.say(text);
}

function save() {
  if (!current) return;
  const { origin: { key, title, suggestions }, scene: { id }, conversation } = current;
  sessionStorage.setItem(SAVED, JSON.stringify({ id, key, title, suggestions, conversation, typed: $("line").value }));
}

// The second click of a double click would land on whatever the first has put there.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, [role=button]")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

for (const [name, origin] of Object.entries(OF_SERVER)) $(`open-${name}`).onclick = () => open(() => origin);
$("cancel-opening").onclick = () => opening?.controller.abort();
$("stop-waiting").onclick = () => current.conversation.cancel();
$("start-over").onclick = () => {
  if (current) converse(current.origin, current.conversation.scene, { seen: current.conversation.toJSON().seen });
};
setUpFiles((choose) => open(() => choose().then((chosen) => chosen && ofFiles(chosen))));
setUpInspector((thing) => current.conversation.pointAt(thing));
stage.onPick(pick);
onSubmit("composer", () => (opening ? (opening.isSendWanted = true) : send()));
server.addEventListener("back", () => {
  current?.conversation.catchUp();
  refreshWords();
  retry?.();
});
addEventListener("pagehide", save);
document.addEventListener("visibilitychange", save); // a phone may discard a hidden tab without notice

const saved = JSON.parse(sessionStorage.getItem(SAVED));
$("line").value = saved?.typed ?? "";
open((health) => (saved ? ofSaved(saved) : OF_SERVER[health.live ? "live" : "sample"]));
