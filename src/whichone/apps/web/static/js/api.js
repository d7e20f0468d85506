// The HTTP API. Each call gives the parsed reply, or throws an Error whose message is fit to show.

import { pause } from "./dom.js";
import { askForToken, authorization } from "./token.js";

const RETRIES = 5;
const LONGEST_PAUSE_S = 5;

const ofObject = (scene, thing) => `api/scenes/${scene.id}/objects/${thing.id}`;
const query = (text) => new URLSearchParams({ text });

export const health = () => json("healthz");
export const upload = (form) => json("api/scenes", { method: "POST", body: form });
export const sample = () => post("api/sample");
export const simulate = () => post("api/simulate");
export const refreshed = (scene) => json(`api/scenes/${scene.id}`);
export const picture = (scene) => imageUrl(`api/scenes/${scene.id}/picture`);
export const say = (scene, line) => post(`api/scenes/${scene.id}/say`, line);
export const looks = (scene, thing) => json(ofObject(scene, thing));
export const grasps = (scene, thing) => json(`${ofObject(scene, thing)}/grasps`);
export const teach = (scene, thing, text) => post(`api/scenes/${scene.id}/teach`, { object_id: thing.id, text });
export const words = () => json("api/words");
export const wordPicture = (text) => imageUrl(`api/words/picture?${query(text)}`);
export const forget = (text) => json(`api/words?${query(text)}`, { method: "DELETE" });

/** A courtesy: the server drops idle scenes by itself. */
export function release(scene) {
  fetch(`api/scenes/${scene.id}`, { method: "DELETE", headers: authorization(), keepalive: true }).catch(() => {});
}

function post(path, body) {
  return json(path, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
}

async function json(path, options) {
  return (await request(path, options)).json();
}

// An <img> cannot send the token, so pictures are fetched.
async function imageUrl(path) {
  return URL.createObjectURL(await (await request(path)).blob());
}

async function request(path, options = {}, retries = RETRIES) {
  const response = await fetch(path, { ...options, headers: { ...options.headers, ...authorization() } }).catch(() => {
    throw new Error("The server does not answer. Is “whichone serve” still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForToken())) return request(path, options, retries);
  const pauseS = Number(response.headers.get("Retry-After") ?? Infinity);
  if (retries && pauseS <= LONGEST_PAUSE_S) {
    await pause(pauseS);
    return request(path, options, retries - 1);
  }
  const { detail = `the server failed (${response.status})` } = await response.json().catch(() => ({}));
  throw new Error(`${detail[0].toUpperCase()}${detail.slice(1)}`);
}
