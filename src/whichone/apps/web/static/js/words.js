// The list of taught words.

import * as api from "./api.js";
import { $, counted, html, note } from "./dom.js";

/** The list's items by all that they show, so that one that has not changed keeps its picture and the focus. */
let items = new Map();
/** Pictures are fetched when they come into view and one by one, so as not to fill the server's queue. */
let fetching = Promise.resolve();

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    fetching = fetching.then(() => showPicture(target));
  }
});

export async function refreshWords() {
  try {
    const keyed = (await api.words()).map((word) => [JSON.stringify(word), word]);
    if (keyed.length === items.size && keyed.every(([key]) => items.has(key))) return;
    items = new Map(keyed.map(([key, word]) => [key, items.get(key) ?? itemOf(word)]));
    $("words").replaceChildren(...items.values());
    note("words-note", "");
  } catch (error) {
    note("words-note", error.message, { failed: true });
  }
}

function itemOf({ text, kind, means, views }) {
  const thumbnail = html("span", { class: "thumbnail", "data-text": text });
  if (views) watcher.observe(thumbnail);
  const detail = means ? `means ${means}` : `${kind}, ${counted(views, "view")}`;
  return html("li", {}, thumbnail, html("p", {}, html("bdi", {}, text), html("small", {}, detail)), forgetButton(text));
}

// Forgetting cannot be undone, so it takes a second press.
function forgetButton(text) {
  const arm = (armed) => {
    button.classList.toggle("armed", armed);
    button.textContent = armed ? "Forget for good" : "Forget";
    button.setAttribute("aria-label", `${button.textContent}: ${text}`);
  };
  const click = () => (button.classList.contains("armed") ? forget(text) : arm(true));
  const button = html("button", { class: "quiet", on: { click, blur: () => arm(false) } });
  arm(false);
  return button;
}

async function forget(text) {
  $("words-card").focus();
  const failure = await api.forget(text).then(() => null, (error) => error);
  await refreshWords();
  note("words-note", failure?.message ?? `Forgot “${text}”.`, { failed: failure !== null });
}

async function showPicture(thumbnail) {
  const url = await api.wordPicture(thumbnail.dataset.text).catch(() => null); // it may just have been forgotten
  if (url) thumbnail.style.backgroundImage = `url(${url})`;
}
