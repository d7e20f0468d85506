// One object: its looks, its place, and a form to name it.

import * as api from "./api.js";
import { $, capitalised, html, note, onSubmit, percent } from "./dom.js";
import { nameOf } from "./names.js";
import * as stage from "./stage.js";
import { isTaught, taught, wordsMayHaveChanged } from "./words.js";

const LIKELY = 0.25;
const MOST_ATTRIBUTES = 8;

/** {scene, thing, ...}, or null while the card is closed. A reply is shown only on the card that asked for it. */
let shown = null;

export function setUpInspector(onMeant) {
  $("mean-this").onclick = () => onMeant(shown.thing);
  $("close-object").onclick = leave;
  $("object-card").addEventListener("keydown", (event) => event.key === "Escape" && leave());
  onSubmit("teach", teach);
  taught.addEventListener("change", onWordsChanged);
}

export function inspect(scene, thing) {
  shown = { scene, thing };
  stage.select(thing);
  $("object-title").textContent = capitalised(nameOf(thing.id));
  $("description").textContent = "Looking closely…";
  $("geometry").textContent = geometryText(thing);
  $("attributes").replaceChildren();
  $("name").value = "";
  note("object-note", "");
  showPortrait(scene, thing);
  $("object-card").hidden = false;
  $("object-card").focus();
  refreshLooks();
}

export function closeInspector() {
  shown = null;
  stage.select(null);
  $("object-card").hidden = true;
}

function leave() {
  stage.focus(shown.thing);
  closeInspector();
}

async function teach() {
  const mine = shown;
  if (mine.isLearning) return;
  mine.isLearning = true;
  note("object-note", "Learning…");
  try {
    const word = await api.teach(mine.scene, mine.thing, $("name").value);
    await wordsMayHaveChanged();
    mine.learned = word.text;
    if (shown !== mine) return;
    $("name").value = "";
    note("object-note", `I will remember “${word.text}”.`);
  } catch (error) {
    if (shown === mine) note("object-note", error.message, { failed: true });
    else note("words-note", `Not taught: ${error.message}`, { failed: true });
  } finally {
    mine.isLearning = false;
  }
}

function onWordsChanged() {
  if (!shown) return;
  if (shown.learned && !isTaught(shown.learned)) note("object-note", "");
  refreshLooks();
}

async function refreshLooks() {
  const mine = shown;
  const asked = (mine.asked = api.looks(mine.scene, mine.thing));
  const looks = await asked.catch((error) => error);
  if (shown !== mine || mine.asked !== asked) return;
  if (looks instanceof Error) $("description").textContent = looks.message;
  else showLooks(looks);
}

function showLooks({ description, unknown, taught: names, attributes }) {
  $("object-title").textContent = names.join(", ") || capitalised(nameOf(shown.thing.id));
  $("description").textContent = unknown && !names.length ? `${description} (new to me)` : description;
  const likely = Object.entries(attributes).filter(([, probability]) => probability >= LIKELY);
  const items = likely
    .sort(([, one], [, other]) => other - one)
    .slice(0, MOST_ATTRIBUTES)
    .map(([word, score]) => html("li", { style: { "--score": score } }, `${word} ${percent(score)}`));
  $("attributes").replaceChildren(...items);
}

function showPortrait({ width, height }, { box: [x0, y0, x1, y1] }) {
  const side = 1.15 * Math.max(x1 - x0, y1 - y0);
  $("portrait").setAttribute("viewBox", `${(x0 + x1 - side) / 2} ${(y0 + y1 - side) / 2} ${side} ${side}`);
  for (const [name, value] of Object.entries({ href: $("picture").src, width, height })) {
    $("portrait-image").setAttribute(name, value);
  }
}

function geometryText({ position_m, size_m, position_reliable }) {
  if (!position_m) return "Its size and position need depth.";
  const size = size_m.map((side) => (100 * side).toFixed(1)).join(" × ");
  const position = position_m.map((metres) => metres.toFixed(2)).join(", ");
  return `${size} cm\n(${position}) m in the camera frame${position_reliable ? "" : ", unreliable"}`;
}
