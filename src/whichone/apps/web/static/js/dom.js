// Elements are built from nodes and never from markup, so that names and sentences stay text.

export const $ = (id) => document.getElementById(id);

export const html = (tag, ...parts) => filled(document.createElement(tag), ...parts);

export const svg = (tag, ...parts) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...parts);

export const percent = (share) => `${Math.round(100 * share)}%`;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}`;

export const pause = (seconds) => new Promise((resume) => setTimeout(resume, 1000 * seconds));

export function note(id, text, { failed = false } = {}) {
  $(id).textContent = text;
  $(id).classList.toggle("failed", failed);
}

/** Show a notice, with a button for each of `actions`, by its label. No text hides it. */
export function notice(id, text, actions = {}) {
  const buttons = Object.entries(actions).map(([label, click]) => html("button", { on: { click } }, label));
  $(id).replaceChildren(...(text ? [html("span", {}, text), ...buttons] : []));
  $(id).hidden = !text;
}

export function onSubmit(id, handle) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

function filled(element, { on = {}, style = {}, ...attributes } = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  for (const [name, listener] of Object.entries(on)) element.addEventListener(name, listener);
  element.append(...children);
  return element;
}
