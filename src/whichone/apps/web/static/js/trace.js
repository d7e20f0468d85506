// The sentence coloured by role, and the steps that led to the result.

import { $, html } from "./dom.js";
import { showScores } from "./stage.js";

/** The step that was clicked, whose scores stay when the pointer leaves: {button, scores}. */
let pinned = null;

export function showTrace({ words = [], steps = [], ids = [] } = {}) {
  pinned = null;
  showScores(null);
  $("sentence").replaceChildren(...words.map(wordOf));
  $("steps").replaceChildren(...steps.map((step) => html("li", {}, buttonOf(step, ids))));
}

function wordOf({ text, role }) {
  const caption = html("small", {}, role === "other" ? "" : role);
  return html("span", { class: "word", "data-role": role || "other" }, html("span", {}, text), caption);
}

function buttonOf(step, ids) {
  const scores = new Map(ids.map((id, index) => [id, step.scores[index]]));
  const show = () => showScores(scores);
  const hide = () => showScores(pinned?.scores ?? null);
  const on = { pointerenter: show, focus: show, pointerleave: hide, blur: hide, click: () => togglePin(button, scores) };
  const bars = [...scores.values()].map((score) => html("i", { class: score === null ? "unseen" : "", style: { "--score": Math.min(1, score ?? 0) } }));
  const button = html(
    "button",
    { class: step.depth ? "of-landmark" : "", "aria-pressed": false, on },
    step.label,
    html("span", { class: "bars", "aria-hidden": true }, ...bars),
  );
  return button;
}

function togglePin(button, scores) {
  pinned?.button.setAttribute("aria-pressed", false);
  pinned = pinned?.button === button ? null : { button, scores };
  pinned?.button.setAttribute("aria-pressed", true);
  showScores(pinned?.scores ?? null);
  if (pinned) $("stage").scrollIntoView({ block: "nearest" });
}
