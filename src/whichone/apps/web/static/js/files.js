// Getting a frame's files from the person: by picker, dialog, drop or paste.

import { $ } from "./dom.js";

// For each field, the patterns that its file's name may match, the most telling first. Depth goes before colour.
const PATTERNS = {
  depth: [/^depth\.(png|tiff?|np[yz])$/i, /depth.*\.(png|tiff?)$|\.np[yz]$/i],
  camera: [/(camera|intrinsic|calib).*\.(json|ya?ml|txt)$/i, /\.(json|ya?ml|txt)$/i],
  color: [/(colou?r|rgb).*\.(png|jpe?g|webp|tiff?|bmp)$/i, /\.(png|jpe?g|webp|tiff?|bmp|ppm|pcd)$/i],
};

/** `onForm` gets the form data of an upload. */
export function setUpFiles(onForm) {
  const take = (files) => files.length && takeFiles(files, onForm);
  $("open-photo").onclick = () => $("photo-file").click();
  $("photo-file").onchange = ({ target }) => {
    take([...target.files]);
    target.value = "";
  };
  $("open-set").onclick = () => $("set-dialog").showModal();
  $("cancel-set").onclick = () => $("set-dialog").close();
  $("set-form").onsubmit = () => onForm(formOf(new FormData($("set-form"))));
  document.addEventListener("paste", ({ clipboardData }) => clipboardData.getData("text") || take([...clipboardData.files]));
  watchDrops(take);
}

function takeFiles(files, onForm) {
  if (files.length === 1) return onForm(formOf([["color", files[0]]]));
  const { sorted, sure } = sortFiles(files);
  // The dialog holds the guess either way, so that a wrong one, or a wrong unit of depth, is quick to put right.
  $("set-form").reset();
  for (const [field, file] of Object.entries(sorted)) {
    const holder = new DataTransfer();
    holder.items.add(file);
    $("set-form").elements[field].files = holder.files;
  }
  if (sure) onForm(formOf(Object.entries(sorted)));
  else $("set-dialog").showModal();
}

function sortFiles(files) {
  const sorted = {};
  let sure = true;
  for (const [field, patterns] of Object.entries(PATTERNS)) {
    const free = files.filter((file) => !Object.values(sorted).includes(file));
    const fitting = patterns.map((pattern) => free.filter(({ name }) => pattern.test(name))).find((some) => some.length);
    if (fitting) sorted[field] = fitting[0];
    sure &&= fitting?.length === 1;
  }
  return { sorted, sure };
}

function formOf(entries) {
  const form = new FormData();
  for (const [field, value] of entries) if (value instanceof File ? value.name : value) form.append(field, value);
  return form;
}

function watchDrops(take) {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files") && !$("set-dialog").open;
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", async (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const entry = event.dataTransfer.items[0].webkitGetAsEntry();
    take(entry?.isDirectory ? await filesIn(entry) : [...event.dataTransfer.files]);
  });
}

async function filesIn(folder) {
  const entries = await new Promise((resolve) => folder.createReader().readEntries(resolve));
  const files = entries.filter((entry) => entry.isFile);
  return Promise.all(files.map((entry) => new Promise((resolve) => entry.file(resolve))));
}
