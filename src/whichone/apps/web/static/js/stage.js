// The frame, with outlines, destinations, a grasp and scores drawn on it.

import { $, capitalised, counted, html, percent, svg } from "./dom.js";
import { NO_DRAWING } from "./marks.js";
import { nameOf } from "./names.js";

const LABELLED_SCORE = 0.05;
const LABEL_GAP_PX = 2;
const KINDS = ["plain", "found", "asked", "landmark", "full"];

let scene = null;
let pick = null;
/** By id. A shape lasts as long as its id, so that it keeps the focus and takes a click while frames change. */
let things = new Map();
const shapes = new Map();
let drawing = NO_DRAWING;
/** By id, while a step's scores are shown in place of the drawing. */
let scores = null;

export function onPick(handle) {
  pick = handle;
}

/** Without a picture, the one that is there stays. */
export function showScene(next, pictureUrl) {
  scene = next;
  const { width, height, objects, fixtures } = scene;
  if (pictureUrl) {
    URL.revokeObjectURL($("picture").src);
    $("picture").src = pictureUrl;
  }
  $("overlay").setAttribute("viewBox", `0 0 ${width} ${height}`);
  $("canvas").style.setProperty("--aspect", width / height);
  $("canvas").style.setProperty("--dot", `${Math.max(width, height) / 640}px`);
  $("canvas").hidden = false;
  const depth = scene.has_depth ? "with depth" : "no depth";
  $("scene-facts").textContent = `${counted(objects.length, "object")} · ${width}×${height} · ${depth}`;
  // Small things come last, so that they can be clicked where they lie on large ones.
  outline([fixtures, objects].flatMap((some) => some.toSorted((one, other) => area(other) - area(one))));
  draw();
}

/** {marks, places, grasp, caption}; by default the last one again. */
export function draw(next = drawing) {
  drawing = next;
  const marks = scores ? marksOfScores() : drawing.marks;
  const places = scores ? [] : drawing.places.filter(({ id }) => things.has(id));
  const labels = [];
  for (const [id, thing] of things) {
    const { kind = "plain", label } = marks.get(id) ?? {};
    style(shapes.get(id), thing, kind, label);
    // Below the object, since the gripper mostly comes from above.
    if (thing.kind) labels.push(labelAt(thing.middle_px, `${kind} of-fixture`, [nameOf(id), label].join(" ").trim()));
    else if (label) labels.push(labelAt([thing.middle_px[0], thing.box[3]], kind, label));
  }
  $("labels").replaceChildren(...labels);
  for (const { outline, label } of places) addClearOfOthers(labelAt(topOf(outline), "place", label));
  $("places").replaceChildren(...places.flatMap(placeShapes));
  const gripper = drawing.grasp.map((ends) => `M${ends.join("L")}`).join("");
  for (const id of ["grasp", "grasp-halo"]) $(id).setAttribute("d", gripper);
  $("caption").textContent = drawing.caption;
}

/** Light each object by its score, given by id; null goes back to the result. */
export function showScores(next) {
  scores = next;
  $("canvas").classList.toggle("scored", scores !== null);
  draw();
}

export function select(thing) {
  for (const [id, shape] of shapes) shape.classList.toggle("selected", id === thing?.id);
}

export function focus(thing) {
  shapes.get(thing.id)?.focus();
}

/** Cover the frame with a message, and a share done if that is known; no message uncovers it. */
export function showWork(text, share) {
  $("working").hidden = !text;
  $("working-text").textContent = text ?? "";
  if (share === undefined) $("working-progress").removeAttribute("value");
  else $("working-progress").value = share;
}

function outline(ordered) {
  things = new Map(ordered.map((thing) => [thing.id, thing]));
  for (const [id, shape] of shapes) {
    if (!things.has(id) && shapes.delete(id)) shape.remove();
  }
  for (const [at, thing] of ordered.entries()) {
    if (!shapes.has(thing.id)) shapes.set(thing.id, shapeOf(thing));
    const [shape, there] = [shapes.get(thing.id), $("objects").children[at] ?? null];
    shape.setAttribute("d", pathOf(thing.outline_px));
    if (shape !== there && !shape.matches(":focus")) $("objects").insertBefore(shape, there);
  }
}

function shapeOf({ id, kind }) {
  const click = () => pick(things.get(id));
  const keydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    click();
  };
  return svg("path", { class: kind ? "fixture" : "object", role: "button", "data-id": id, on: { click, keydown } });
}

function style(shape, thing, kind, label) {
  for (const one of KINDS) shape.classList.toggle(one, one === kind);
  shape.setAttribute("tabindex", thing.kind && kind === "plain" ? -1 : 0);
  shape.setAttribute("aria-label", [capitalised(nameOf(thing.id)), label].filter(Boolean).join(", "));
}

function marksOfScores() {
  const holes = [...things].map(([id, thing]) => svg("path", { d: pathOf(thing.outline_px), opacity: scores.get(id) ?? 0 }));
  $("holes").replaceChildren(...holes);
  const labelled = [...scores].filter(([, score]) => score >= LABELLED_SCORE);
  return new Map(labelled.map(([id, score]) => [id, { kind: score >= 0.5 ? "found" : "plain", label: percent(score) }]));
}

function placeShapes({ id, outline }) {
  const ends = [things.get(id).middle_px, middleOf(outline)];
  return [svg("path", { class: "way", d: `M${ends.join("L")}` }), svg("path", { class: "place", d: pathOf([outline]) })];
}

function labelAt([x, y], kind, text) {
  const left = `clamp(40px, ${(100 * x) / scene.width}%, 100% - 40px)`;
  const top = `clamp(28px, ${(100 * y) / scene.height}%, 100% - 28px)`;
  return html("span", { class: kind, style: { left, top } }, text);
}

/** Moves the label down past each that it would cover: a place may lie beside its object, or on another step's. */
function addClearOfOthers(label) {
  const others = [...$("labels").children].map((other) => other.getBoundingClientRect());
  $("labels").append(label);
  const { left, right, top, height } = label.getBoundingClientRect();
  let clearTop = top;
  for (const other of others.toSorted((one, next) => one.top - next.top)) {
    const covers = left < other.right && other.left < right && clearTop < other.bottom && other.top < clearTop + height;
    if (covers) clearTop = other.bottom + LABEL_GAP_PX;
  }
  label.style.marginTop = `${clearTop - top}px`;
}

function middleOf(polygon) {
  const along = (axis) => polygon.map((corner) => corner[axis]);
  return [0, 1].map((axis) => (Math.min(...along(axis)) + Math.max(...along(axis))) / 2);
}

function topOf(polygon) {
  return [middleOf(polygon)[0], Math.min(...polygon.map(([, y]) => y))];
}

function pathOf(polygons) {
  return polygons.map((polygon) => `M${polygon.join("L")}Z`).join("");
}

function area({ box: [x0, y0, x1, y1] }) {
  return (x1 - x0) * (y1 - y0);
}
