// Sending a request, and the notice that shows while the server cannot be reached or wants its token.

import { notice, pause } from "./dom.js";
import { inPageWords } from "./remedies.js";
import { askForToken, authorization } from "./token.js";

const RETRIES = 5;
const LONGEST_PAUSE_S = 5;
const PROBE_S = 1;

/** Fires "back" when requests can succeed again. */
export const server = new EventTarget();

let probing = false;
/** The person has closed the prompt, so only their press on the notice brings it back. */
let declined = false;

/** `status` is that of HTTP, or 0 where no reply came. */
class Refusal extends Error {
  constructor(status, detail) {
    super(inPageWords(status, detail));
    this.status = status;
    this.isOfServer = status === 0 || status === 401;
    this.isSceneGone = status === 404 && detail.includes("keep this scene");
  }
}

export async function request(path, options = {}, retries = RETRIES) {
  const response = await fetch(path, { ...options, headers: { ...options.headers, ...authorization() } }).catch(() => {
    options.signal?.throwIfAborted();
    probeUntilBack();
    throw new Refusal(0, "");
  });
  if (response.ok) return response;
  if (response.status === 401 && !declined && (await gotToken())) return request(path, options, retries);
  const pauseS = Number(response.headers.get("Retry-After") ?? Infinity);
  if (retries && pauseS <= LONGEST_PAUSE_S) {
    await pause(pauseS);
    return request(path, options, retries - 1);
  }
  const { detail = `the server failed (${response.status})` } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, detail);
}

async function gotToken() {
  declined = !(await askForToken());
  const retry = async () => (await gotToken()) && server.dispatchEvent(new Event("back"));
  notice("server-problem", declined && "This server needs its token.", { "Enter the token": retry });
  return !declined;
}

async function probeUntilBack() {
  if (probing) return;
  probing = true;
  notice("server-problem", "The server does not answer. The page goes on when it is back.");
  do await pause(PROBE_S);
  while (!(await fetch("healthz").catch(() => null))?.ok);
  probing = declined = false;
  notice("server-problem", null);
  server.dispatchEvent(new Event("back"));
}
