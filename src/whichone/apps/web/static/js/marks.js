// What a turn of the conversation highlights on the frame, and how a grasp is put in words.

import { percent } from "./dom.js";

const CONTENDER = 0.08;

export function marksOf({ result, answer }) {
  if (answer?.status === "found") return new Map(answer.object_ids.map((id) => [id, { kind: "found" }]));
  const pointedAt = result.question?.object_id ?? null;
  if (pointedAt !== null) return new Map([[pointedAt, { kind: "asked", label: "this one?" }]]);
  const marks = new Map();
  for (const [at, step] of result.plan.entries()) {
    for (const id of step.destination?.object_ids ?? []) marks.set(id, { kind: "landmark", label: "landmark" });
    marks.set(step.object_id, { kind: "found", label: `step ${at + 1}` });
  }
  if (result.plan.length > 1) return marks;
  for (const { object, probability } of result.candidates) {
    const label = percent(probability);
    if (result.objects.some(({ id }) => id === object.id)) marks.set(object.id, { kind: "found", label });
    else if (result.question && probability >= CONTENDER) marks.set(object.id, { kind: "asked", label });
  }
  return marks;
}

export function graspCaption({ ranked: [best], explanation }) {
  if (!best) return `No grasp: ${explanation}.`;
  const from = { top: "from above", side: "from the side", rim: "by the rim" }[best.kind];
  return `Best grasp: ${from}, fingers ${Math.round(1000 * best.opening_m)} mm apart, quality ${best.quality.toFixed(2)}.`;
}
