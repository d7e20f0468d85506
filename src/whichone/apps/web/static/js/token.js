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
    $("token-hint").textContent = refused ? "that one was wrong" : "ask whoever started the server";
    $("token").value = "";
    let given = false;
    $("token-form").onsubmit = () => {
      sessionStorage.setItem(KEY, $("token").value.trim());
      given = true;
    };
    $("token-dialog").onclose = () => {
      asking = null;
      resolve(given);
    };
    $("token-dialog").showModal();
  });
  return asking;
}
