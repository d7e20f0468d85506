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

export function clear() {
  $("log").replaceChildren();
  setThinking(false);
}

export function person(text) {
  withdrawOptions();
  add(html("p", { class: "said person" }, text));
}

export function robot(text, status = "", detail = "") {
  const heading = status ? [html("small", {}, html("b", {}, STATUS[status]), detail && ` · ${detail}`)] : [];
  add(html("p", { class: "said robot", "data-status": status }, ...heading, text));
}

export function offer(options, onChoose) {
  const buttons = options.map((option) => html("button", { on: { click: () => onChoose(option) } }, option));
  if (buttons.length) add(html("div", { class: "options" }, ...buttons));
}

export function setThinking(thinking) {
  $("log").setAttribute("aria-busy", thinking);
  scrollToEnd();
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
