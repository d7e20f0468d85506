// The list of taught words.

import * as api from "./api.js";
import { $, counted, html, note } from "./dom.js";

/** The list's items by all that they show, so that one that has not changed keeps its picture and the focus. */
let items = new Map();
/** Pictures are fetched when they come into view and one by one, so as not to fill the server's queue. */
let fetching = Promise.resolve();
/** Only the latest is shown, since replies may come out of order. */
let refreshes = 0;

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    fetching = fetching.then(() => showPicture(target));
  }
});

/** Fires "change" when the list has changed. */
export const taught = new EventTarget();

const otherTabs = new BroadcastChannel("whichone-words");
otherTabs.onmessage = refreshWords;
addEventListener("focus", refreshWords); // someone at another machine may have taught meanwhile

export const isTaught = (text) => [...items.keys()].some((key) => JSON.parse(key).text === text);

/** After this tab has taught or forgotten. */
export function wordsMayHaveChanged() {
  otherTabs.postMessage(null);
  return refreshWords();
}

export async function refreshWords() {
  const mine = ++refreshes;
  try {
    const keyed = (await api.words()).map((word) => [JSON.stringify(word), word]);
    if (mine !== refreshes) return;
    if ($("words-note").classList.contains("failed")) note("words-note", "");
    if (keyed.length === items.size && keyed.every(([key]) => items.has(key))) return;
    items = new Map(keyed.map(([key, word]) => [key, items.get(key) ?? itemOf(word)]));
    $("words").replaceChildren(...items.values());
    note("words-note", "");
    taught.dispatchEvent(new Event("change"));
  } catch (error) {
    if (!error.isOfServer) note("words-note", error.message, { failed: true });
  }
}

function itemOf({ text, kind, means, views }) {
  const thumbnail = html("span", { class: "thumbnail", "data-text": text });
  if (views) watcher.observe(thumbnail);
  const detail = means ? `means ${means}` : `${kind}, ${counted(views, "view")}`;
  return html("li", {}, thumbnail, html("p", {}, html("bdi", {}, text), html("small", {}, detail)), forgetButtons(text));
}

// Forgetting cannot be undone. Its confirmation appears beside the first button, where a double click cannot hit it.
function forgetButtons(text) {
  const arm = (armed) => {
    confirm.hidden = !armed;
    toggle.textContent = armed ? "Keep" : "Forget";
    toggle.setAttribute("aria-label", `${toggle.textContent}: ${text}`);
  };
  const on = { click: () => forget(text) };
  const confirm = html("button", { class: "quiet grave", "aria-label": `Forget for good: ${text}`, on }, "Forget for good");
  const toggle = html("button", { class: "quiet", on: { click: () => arm(confirm.hidden) } });
  arm(false);
  return html("span", { class: "forgetting" }, confirm, toggle);
}

async function forget(text) {
  $("words-card").focus();
  const failure = await api.forget(text).then(() => null, (error) => error);
  await wordsMayHaveChanged();
  note("words-note", failure?.message ?? `Forgot “${text}”.`, { failed: failure !== null });
}

async function showPicture(thumbnail) {
  const url = await api.wordPicture(thumbnail.dataset.text).catch(() => null); // it may just have been forgotten
  if (url) thumbnail.style.backgroundImage = `url(${url})`;
}
