// Following the server's camera. The next frame is asked for only once the last is shown, so none pile up.

import { $, notice, pause } from "./dom.js";

const INTERVAL_S = 0.2;
const AFTER_FAILURE_S = 1;
const STALE_S = 5;

const STATES = { live: "Live", paused: "Paused", stale: "No new frames" };

/** The conversation whose scene is live, if any. */
let followed = null;
let paused = false;

/** Null ends the following. */
export async function follow(conversation) {
  followed = conversation;
  $("pause").hidden = $("live-state").hidden = !conversation;
  setPaused(false);
  let failed = false;
  while (conversation && followed === conversation) {
    await pause(failed ? AFTER_FAILURE_S : INTERVAL_S);
    if (paused || document.hidden || followed !== conversation) continue;
    const late = setTimeout(() => followed === conversation && show("stale"), 1000 * STALE_S);
    const error = await conversation.nextFrame().then(() => null, (error) => error);
    clearTimeout(late);
    if (followed !== conversation || error?.name === "AbortError") continue;
    failed = error !== null;
    show(failed ? "stale" : "live");
    notice("live-problem", failed && !error.isOfServer && error.message);
  }
}

function setPaused(next) {
  paused = next;
  $("pause").textContent = paused ? "Resume" : "Pause";
  notice("live-problem", null);
  show("live");
}

function show(state) {
  $("live-state").dataset.state = paused ? "paused" : state;
  $("live-state").textContent = STATES[$("live-state").dataset.state];
}

$("pause").onclick = () => setPaused(!paused);
