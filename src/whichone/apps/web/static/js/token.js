// The token lives in this tab only. It is no cookie, so no other site can have the browser send it.

import { $ } from "./dom.js";

const KEY = "whichone-token";
let asking = null;

export function authorization() {
  const token = sessionStorage.getItem(KEY);
  return token ? { Authorization: `Bearer ${token}` } : {};
}

/** Resolves to whether a token was given. Requests that fail together share one prompt. */
export function askForToken() {
  asking ??= new Promise((resolve) => {
    const refused = sessionStorage.getItem(KEY) !== null;
    $("token-hint").textContent = refused ? "that one was wrong" : "the WHICHONE_TOKEN that it was started with";
    $("token").value = "";
    $("token-form").onsubmit = () => {
      sessionStorage.setItem(KEY, $("token").value.trim());
      resolve(true);
    };
    $("token-dialog").oncancel = () => resolve(false);
    $("token-dialog").onclose = () => (asking = null);
    $("token-dialog").showModal();
  });
  return asking;
}
