// Getting a frame's files from the person: by picker, dialog, drop or paste.

import { $, note, onSubmit } from "./dom.js";
import { sortFiles } from "./sorting.js";

const FILE_FIELDS = ["color", "depth", "camera"];
const MOST_FILES = 20_000;
const DEEPEST_FOLDER = 2;

/** Gets a function that resolves to {fields, title} of an upload, or to nothing if the dialog has taken over. */
let onChosen = null;

export function setUpFiles(handle) {
  onChosen = handle;
  $("open-photo").onclick = () => $("photo-file").click();
  $("photo-file").onchange = ({ target }) => {
    takeFiles(target.files);
    target.value = "";
  };
  $("open-set").onclick = () => askForFiles({});
  $("cancel-set").onclick = () => $("set-dialog").close();
  onSubmit("set-form", () => {
    const { numbers, ...fields } = Object.fromEntries(new FormData($("set-form")));
    $("set-dialog").close();
    if (!fields.camera.name) fields.camera = numbers.trim();
    onChosen(async () => ({ fields, title: fields.color.name }));
  });
  document.addEventListener("paste", ({ clipboardData: { files, types } }) => {
    if (files.length && !types.includes("text/plain")) takeFiles(files);
  });
  watchDrops();
}

/** Open the dialog with these fields and no others, so that nothing of an earlier frame joins a new one. */
export function askForFiles(fields, hint = "") {
  const { elements } = $("set-form");
  $("set-form").reset();
  for (const [field, value] of given(fields)) {
    if (value instanceof File) elements[field].files = listOf(value);
    else elements[field === "camera" ? "numbers" : field].value = value;
  }
  note("set-hint", hint);
  $("set-dialog").showModal();
}

/** The form data of an upload. The files are read first: the browser reports a changed one as a network failure. */
export async function formOf(fields, mostBytes) {
  if (FILE_FIELDS.reduce((bytes, field) => bytes + (fields[field]?.size ?? 0), 0) > mostBytes) {
    throw new Error(`The server takes files of up to ${Math.floor(mostBytes / 2 ** 20)} MB together. Choose smaller ones.`);
  }
  const form = new FormData();
  for (const [field, value] of given(fields)) form.append(field, value instanceof File ? await copyOf(value) : value);
  return form;
}

async function copyOf(file) {
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`“${file.name}” was changed or moved after you chose it. Choose it again.`);
  });
  return new File([content], file.name);
}

/** `listEntries` resolves to what `sortFiles` takes. */
function take(listEntries, folder = "") {
  onChosen(async () => {
    const entries = await listEntries().catch(() => {
      throw new Error("That folder cannot be read. Choose its files with “RGB-D set…”.");
    });
    const { files, doubt, frames } = await sortFiles(entries);
    if (doubt) return askForFiles(files, doubt);
    if (entries.length === 1) files.color ??= await entries[0].open(); // the server goes by its content
    if (!files.color) throw new Error(entries.length ? "There is no image among those files." : "That folder is empty.");
    return { fields: files, title: `${folder || files.color.name}${frames > 1 ? `, the first of ${frames} frames` : ""}` };
  });
}

function takeFiles(files) {
  const entries = [...files].map((file) => ({ path: file.name, open: async () => file }));
  take(async () => entries);
}

function watchDrops() {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files") && !$("set-dialog").open;
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const dropped = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!dropped.some((entry) => entry.isDirectory)) takeFiles(event.dataTransfer.files);
    else if (dropped.length > 1) take(() => filesUnder(dropped));
    // A lone folder's own name says nothing of its files: "rgbd" holds depth too.
    else take(async () => filesUnder(await childrenOf(dropped[0])), dropped[0].name);
  });
}

async function filesUnder(entries, folders = [], found = []) {
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    const path = [...folders, entry.name];
    if (found.length >= MOST_FILES) break;
    if (entry.isFile) found.push({ path: path.join("/"), open: () => new Promise((...ends) => entry.file(...ends)) });
    else if (folders.length < DEEPEST_FOLDER) await filesUnder(await childrenOf(entry), path, found);
  }
  return found;
}

// A reader gives the entries in batches.
async function childrenOf(folder, reader = folder.createReader()) {
  const batch = await new Promise((...ends) => reader.readEntries(...ends));
  return batch.length ? [...batch, ...(await childrenOf(folder, reader))] : [];
}

function given(fields) {
  return Object.entries(fields).filter(([, value]) => (value instanceof File ? value.name : value));
}

function listOf(file) {
  const holder = new DataTransfer();
  holder.items.add(file);
  return holder.files;
}
