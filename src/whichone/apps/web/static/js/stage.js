// The frame, with outlines, a grasp and scores drawn on it.

import { $, counted, html, percent, svg } from "./dom.js";

const LABELLED_SCORE = 0.05;

let scene = null;
let pick = null;
let outlined = [];
let shapes = new Map();
/** By object id: {kind, label}. They come back when a step's scores are no longer shown. */
let marks = new Map();

export function showScene(next, pictureUrl, onPick) {
  scene = next;
  pick = onPick;
  const { width, height, objects } = scene;
  outline(objects);
  URL.revokeObjectURL($("picture").src);
  $("picture").src = pictureUrl;
  $("overlay").setAttribute("viewBox", `0 0 ${width} ${height}`);
  $("canvas").style.setProperty("--aspect", width / height);
  $("canvas").hidden = false;
  const depth = scene.has_depth ? "with depth" : "no depth";
  $("scene-facts").textContent = `${counted(objects.length, "object")} · ${width}×${height} · ${depth}`;
  mark(new Map());
}

export function isOutlined(id) {
  return shapes.has(id);
}

/** These in place of the things that were outlined before. */
export function outline(things) {
  // Small objects come last, so that they can be clicked where they lie on large ones.
  outlined = things.toSorted((one, other) => area(other) - area(one));
  shapes = new Map(outlined.map((thing) => [thing.id, shapeOf(thing, pick)]));
  $("objects").replaceChildren(...shapes.values());
}

export function mark(next, caption = "Click an object to see its attributes and teach it a name.") {
  marks = next;
  showGrasp([], caption);
  showScores(null);
}

export function showGrasp(segments, caption) {
  const path = segments.map((ends) => `M${ends.join("L")}`).join("");
  for (const id of ["grasp", "grasp-halo"]) $(id).setAttribute("d", path);
  $("caption").textContent = caption;
}

/** Light each object by its score, given by id; null goes back to the result. */
export function showScores(scores) {
  $("canvas").classList.toggle("scored", scores !== null);
  if (scores === null) return draw(marks);
  const holes = outlined.map((thing) => svg("path", { d: pathOf(thing), opacity: scores.get(thing.id) ?? 0 }));
  $("holes").replaceChildren(...holes);
  const labelled = [...scores].filter(([, score]) => score >= LABELLED_SCORE);
  draw(new Map(labelled.map(([id, score]) => [id, { kind: score >= 0.5 ? "found" : "plain", label: percent(score) }])));
}

export function select(thing) {
  for (const [id, shape] of shapes) shape.classList.toggle("selected", id === thing?.id);
}

export function focus(thing) {
  shapes.get(thing.id).focus();
}

/** Cover the frame with a message, and a share done if that is known; no message uncovers it. */
export function showWork(text, share) {
  $("working").hidden = !text;
  $("working-text").textContent = text ?? "";
  if (share === undefined) $("working-progress").removeAttribute("value");
  else $("working-progress").value = share;
}

export function showProblem(text) {
  $("scene-problem").hidden = !text;
  $("scene-problem").textContent = text ?? "";
}

function draw(shown) {
  for (const [id, shape] of shapes) {
    const { kind = "plain", label } = shown.get(id) ?? {};
    shape.classList.remove("plain", "found", "asked", "landmark");
    shape.classList.add(kind);
    shape.setAttribute("aria-label", label ? `Object ${id}, ${label}` : `Object ${id}`);
  }
  const labelled = outlined.filter((thing) => shown.get(thing.id)?.label);
  $("labels").replaceChildren(...labelled.map((thing) => labelOf(thing, shown.get(thing.id))));
}

function shapeOf(thing, onPick) {
  const keydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onPick(thing);
  };
  const on = { click: () => onPick(thing), keydown };
  return svg("path", { class: "object", d: pathOf(thing), role: "button", tabindex: 0, "data-id": thing.id, on });
}

// Below the object, since the gripper mostly comes from above.
function labelOf({ box: [x0, , x1, y1] }, { kind, label }) {
  const left = `clamp(28px, ${(50 * (x0 + x1)) / scene.width}%, 100% - 28px)`;
  const top = `min(${(100 * y1) / scene.height}%, 100% - 28px)`;
  return html("span", { class: kind, style: { left, top } }, label);
}

function pathOf(thing) {
  return thing.outline_px.map((polygon) => `M${polygon.join("L")}Z`).join("");
}

function area({ box: [x0, y0, x1, y1] }) {
  return (x1 - x0) * (y1 - y0);
}
