// The ways to get a scene. Each has a `title`, the `work` to show meanwhile, and `make(signal, health)`.

import * as api from "./api.js";
import { formOf } from "./files.js";

const LOOKING = "Looking for objects";
const SAMPLE_SENTENCES = ["the mug behind the red box", "pick up the mug", "put the ball left of the bowl", "the scissors"];
const ANY_SENTENCES = ["the leftmost thing", "the biggest object"];

/** Those that the server can make by itself, by `key`. */
export const OF_SERVER = {
  sample: { key: "sample", title: "Sample", work: LOOKING, make: api.sample, suggestions: SAMPLE_SENTENCES },
  simulated: { title: "Simulated", work: "Building a scene", make: api.simulate, suggestions: ANY_SENTENCES },
  live: { key: "live", title: "Camera", work: LOOKING, make: api.live, suggestions: ANY_SENTENCES },
};

export function ofFiles({ fields, title }) {
  return {
    title,
    work: fields.depth?.name ? LOOKING : `${LOOKING}; the first photo loads one more model`,
    make: async (signal, health) => api.upload(await formOf(fields, health.upload_bytes), signal),
    suggestions: ANY_SENTENCES,
    fields,
  };
}

/** The scene that this tab had before a reload. */
export function ofSaved({ id, key, title, suggestions, conversation }) {
  const make = (signal) => api.refreshed({ id }, signal);
  return { key, title, work: "Fetching your frame", make, suggestions, saved: conversation };
}
