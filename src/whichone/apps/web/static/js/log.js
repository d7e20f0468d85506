// The bubbles and option buttons of the conversation.

import { $, html } from "./dom.js";

const STATUS = {
  found: "Chosen",
  ambiguous: "Not sure yet",
  not_found: "Not found",
  not_understood: "Nothing chosen",
  prohibited: "Stopped",
  cancelled: "Cancelled",
  error: "That did not work",
};
const MOST_SAVED = 200;

/** All that the bubbles show, as plain data. */
let said = [];

export const lines = () => said.slice(-MOST_SAVED);

/** Empty the log, or fill it with what `lines` gave. */
export function reset(earlier = []) {
  said = [];
  $("log").replaceChildren();
  setThinking(false);
  earlier.forEach(addLine);
}

export function person(text) {
  withdrawOptions();
  addLine({ by: "person", text });
}

/** `steps` are those of a plan: {text, problem}. */
export function robot(text, status = "", steps = []) {
  addLine({ by: "robot", text, status, steps });
}

export function offer(options, onChoose) {
  withdrawOptions();
  const buttons = options.map((option) => html("button", { on: { click: () => onChoose(option) } }, option));
  if (buttons.length) add(html("div", { class: "options" }, ...buttons));
}

export function setThinking(thinking) {
  $("log").setAttribute("aria-busy", Boolean(thinking));
  $("stop-waiting").hidden = !thinking;
  scrollToEnd();
}

/** On a phone the log grows, and would push its newest lines and the text field off the screen. */
export function reveal() {
  $("composer").scrollIntoView({ block: "nearest" });
}

/** Put a line that got no reply into the text field again, unless something new is typed there. */
export function giveBack(text) {
  $("line").value ||= text;
}

function addLine(line) {
  const { by, text, status = "", steps = [] } = line;
  said.push(line);
  const heading = status ? [html("small", {}, html("b", {}, STATUS[status]))] : [];
  const items = steps.map((step) => html("li", {}, step.text, ...(step.problem ? [html("em", {}, step.problem)] : [])));
  const plan = items.length ? [html("ol", { class: "plan" }, ...items)] : [];
  add(html("div", { class: `said ${by}`, "data-status": status }, ...heading, text, ...plan));
}

function withdrawOptions() {
  for (const options of $("log").querySelectorAll(".options")) {
    // Not to the text field, which would open a phone's keyboard; Tab goes on from here to the next options.
    if (options.contains(document.activeElement)) $("log").focus({ preventScroll: true });
    options.remove();
  }
}

function add(element) {
  $("log").append(element);
  scrollToEnd();
}

function scrollToEnd() {
  $("log").scrollTop = $("log").scrollHeight;
}

new ResizeObserver(scrollToEnd).observe($("log"));
