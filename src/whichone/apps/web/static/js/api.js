// The HTTP API. Each call gives the parsed reply, or throws an Error whose message is fit to show.
// A `signal` ends the wait for a reply, with an AbortError.

import { request } from "./requests.js";

const ofScene = (scene, part) => `api/scenes/${scene.id}/${part}`;
const query = (text) => new URLSearchParams({ text });

export const health = (signal) => json("healthz", { signal });
export const upload = (form, signal) => json("api/scenes", { method: "POST", body: form, signal });
export const sample = (signal) => post("api/sample", undefined, signal);
export const simulate = (signal) => post("api/simulate", undefined, signal);
export const live = (signal) => post("api/live", undefined, signal);
export const nextFrame = (scene, signal) => post(ofScene(scene, "next"), undefined, signal);
export const refreshed = (scene, signal) => json(`api/scenes/${scene.id}`, { signal });
export const picture = (scene, signal) => imageUrl(ofScene(scene, "picture"), signal);
export const names = (scene, signal) => json(ofScene(scene, "names"), { signal });
export const say = (scene, line, signal) => post(ofScene(scene, "say"), line, signal);
export const latestTurn = (scene, signal) => json(ofScene(scene, "turn"), { signal });
export const placements = (scene, signal) => json(ofScene(scene, "placements"), { signal });
export const looks = (scene, thing) => json(ofScene(scene, `objects/${thing.id}`));
export const grasps = (scene, thing, signal) => json(ofScene(scene, `objects/${thing.id}/grasps`), { signal });
export const teach = (scene, thing, text) => post(ofScene(scene, "teach"), { object_id: thing.id, text });
export const words = () => json("api/words");
export const wordPicture = (text) => imageUrl(`api/words/picture?${query(text)}`);
export const forget = (text) => json(`api/words?${query(text)}`, { method: "DELETE" });

/** A courtesy: the server drops idle scenes by itself. */
export function release(scene) {
  request(`api/scenes/${scene.id}`, { method: "DELETE" }).catch(() => {});
}

function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return json(path, { method: "POST", body: JSON.stringify(body), headers, signal });
}

async function json(path, options) {
  return (await request(path, options)).json();
}

// An <img> cannot send the token, so pictures are fetched.
async function imageUrl(path, signal) {
  return URL.createObjectURL(await (await request(path, { signal })).blob());
}
