// What the things on the frame are called. The library's words call them by id, which the page never shows.

let names = new Map();

export const nameOf = (id) => names.get(id) ?? "object";

export const isNamed = (id) => names.has(id);

export const withNames = (text) => text.replace(/object (-?\d+)/g, (_, id) => `the ${nameOf(Number(id))}`);

export function setNames(byId) {
  names = new Map(Object.entries(byId).map(([id, name]) => [Number(id), name]));
}
