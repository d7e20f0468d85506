// What a turn of the conversation draws on the frame, and how its plan and its grasp are put in words.

import { capitalised, percent } from "./dom.js";
import { nameOf, withNames } from "./names.js";

const VERBS = { pick: "pick up", place: "put", go_to: "go to", point_at: "point at" };
const IDLE_CAPTION = "Click an object to see its attributes and teach it a name.";

export const NO_DRAWING = { marks: new Map(), places: [], grasp: [], caption: IDLE_CAPTION };

/** An answer may have named all the candidates, and then nothing was asked. */
export const questionOf = (turn) => (turn && !turn.answer ? turn.result.question : null);

/** `placements` has an entry for each step, and `grasps` are of the chosen object; either may be missing. */
export function drawingOf(turn, { placements = [], grasps = null }) {
  const { plan } = turn.result;
  const label = (at) => (plan.length > 1 ? `step ${at + 1}: here` : "here");
  const places = plan
    .map((step, at) => ({ id: step.object_id, outline: placements[at]?.outline_px, label: label(at) }))
    .filter(({ outline }) => outline?.length);
  const asked = questionOf(turn) && "Click the object that you mean, or answer in words.";
  const caption = asked || (grasps ? graspCaption(grasps) : IDLE_CAPTION);
  return { marks: marksOf(turn, placements), places, grasp: grasps?.outlines_px[0] ?? [], caption };
}

/** For each step: {text, problem}. */
export function stepsOf({ result }, { placements = [] }) {
  return result.plan.map((step, at) => {
    // Every place is judged on this frame, which the earlier steps will have changed.
    const why = placements[at]?.reason && `${at ? "as things stand now, " : ""}${withNames(placements[at].explanation)}.`;
    return { text: stepText(step), problem: capitalised(why ?? "") };
  });
}

function stepText({ verb, object_id, destination, part, recipient }) {
  const isHeld = verb === "pick" || verb === "place";
  const words = [
    VERBS[verb],
    part && !isHeld && `the ${part} of`,
    `the ${nameOf(object_id)}`,
    destination?.text,
    recipient && `for ${recipient === "speaker" ? "you" : recipient}`,
    part && isHeld && `(held by the ${part})`,
  ];
  return capitalised(words.filter(Boolean).join(" "));
}

function marksOf(turn, placements) {
  const { result, answer, shown, in_question } = turn;
  const question = questionOf(turn);
  if (answer) return new Map(answer.object_ids.map((id) => [id, { kind: "found" }]));
  if (question && question.object_id !== null) return new Map([[question.object_id, { kind: "asked", label: "this one?" }]]);
  const marks = new Map(in_question.map((id) => [id, { kind: "asked" }]));
  const label = (id, kind, text) => marks.set(id, { kind, label: [marks.get(id)?.label, text].filter(Boolean).join(", ") });
  for (const { destination } of result.plan) {
    for (const id of destination?.object_ids ?? []) marks.set(id, { kind: "landmark" });
  }
  if (result.plan.length > 1) result.plan.forEach((step, at) => label(step.object_id, "found", `step ${at + 1}`));
  else for (const one of shown) label(one.object_id, question ? "asked" : "found", percent(one.probability));
  for (const [at, { object_id, destination }] of result.plan.entries()) {
    if (placements[at]?.reason === "no_room") label(destination.object_ids[0] ?? object_id, "full", "no room");
  }
  return marks;
}

function graspCaption({ ranked: [best], explanation }) {
  if (!best) return `No grasp: ${withNames(explanation).replace(", or give a robot_mask", "")}.`;
  const from = { top: "from above", side: "from the side", rim: "by the rim" }[best.kind];
  return `Best grasp: ${from}, fingers ${Math.round(1000 * best.opening_m)} mm apart, quality ${best.quality.toFixed(2)}.`;
}
