// Waits for the models, opens scenes, and wires the parts together.

import * as api from "./api.js";
import { Conversation } from "./conversation.js";
import { $, onSubmit, pause } from "./dom.js";
import { setUpFiles } from "./files.js";
import { closeInspector, inspect, setUpInspector } from "./inspector.js";
import * as stage from "./stage.js";
import { refreshWords } from "./words.js";

const SAMPLE_SENTENCES = ["the mug behind the red box", "pick up the mug", "how many mugs are there?", "the scissors"];
const ANY_SENTENCES = ["the leftmost thing", "the biggest object"];
const POLL_S = 0.4;

/** {scene, suggestions, conversation} */
let current = null;
/** Scenes open in the order in which they were asked for, and only once the models are there. */
let opening = waitForModels();

async function waitForModels() {
  const startMs = performance.now();
  try {
    let health = await api.health();
    $("open-simulated").disabled = !health.simulator;
    if (!health.simulator) $("open-simulated").title = "The server needs the extra “sim” for this";
    while (health.status === "loading") {
      stage.showWork(`${health.step} (${Math.round((performance.now() - startMs) / 1000)} s)`, health.progress || undefined);
      await pause(POLL_S);
      health = await api.health();
    }
  } catch (error) {
    stage.showProblem(error.message);
  }
}

function open(work, makeScene, suggestions = ANY_SENTENCES) {
  opening = opening.then(async () => {
    stage.showWork(work);
    try {
      const scene = await makeScene();
      const pictureUrl = await api.picture(scene);
      if (current) api.release(current.scene);
      stage.showProblem(null);
      stage.showScene(scene, pictureUrl, pick);
      closeInspector();
      converse(scene, suggestions);
      refreshWords();
    } catch (error) {
      stage.showProblem(error.message);
    }
    stage.showWork(null);
  });
}

function converse(scene, suggestions) {
  current?.conversation.end();
  current = { scene, suggestions, conversation: new Conversation(scene, suggestions) };
}

function pick(thing) {
  if (current.conversation.isAsking) current.conversation.pointAt(thing);
  else inspect(current.scene, thing);
}

const openSample = () => open("Looking for objects", api.sample, SAMPLE_SENTENCES);

$("open-sample").onclick = openSample;
$("open-simulated").onclick = () => open("Building a scene", api.simulate);
$("start-over").onclick = () => current && converse(current.scene, current.suggestions);
setUpFiles((form) => {
  const work = form.has("depth") ? "Looking for objects" : "Looking for objects; the first photo loads one more model";
  open(work, () => api.upload(form));
});
setUpInspector((thing) => current.conversation.pointAt(thing));
onSubmit("composer", async () => {
  await opening;
  const text = $("line").value.trim();
  if (!current || !text) return;
  $("line").value = "";
  current.conversation.say(text);
});
addEventListener("pagehide", ({ persisted }) => current && !persisted && api.release(current.scene));
openSample();
