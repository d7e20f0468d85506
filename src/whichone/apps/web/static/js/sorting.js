// Telling a frame's colour, depth and camera files apart among those that were dropped.

const IMAGE = /\.(png|jpe?g|hei[cf]|webp|tiff?|bmp|ppm|pcd)$/i;
const ARRAY = /\.np[yz]$/i;
const TEXT = /\.(json|ya?ml|txt|xml|conf)$/i;
const CAMERA_NAME = /^(scene_)?camera\.|intrinsic|^calib|camera_?info/i;
const INTRINSICS = /intrinsic|camera[ _]?(matrix|data)|cam_k|\bfx\b|\bk"?\s*:\s*\[|calibrationinformation|\bf\[/i;
const BARE_NUMBERS = /^[\s,;[\]]*([-+\d.e]+[\s,;[\]]+){3,15}[-+\d.e]+[\s,;[\]]*$/i;
const MOST_OPENED = 40;
const HEAD_BYTES = 2 ** 16;

/**
 * From entries {path, open}, where `open()` resolves to the File, gives {files: {color, depth, camera}, doubt, frames}.
 * `doubt` is what to ask the person.
 */
export async function sortFiles(entries) {
  const sorted = entries.toSorted((one, other) => one.path.localeCompare(other.path, "en", { numeric: true }));
  const images = sorted.filter(({ path }) => IMAGE.test(path) || ARRAY.test(path));
  const named = images.filter(({ path }) => /depth/i.test(path) || ARRAY.test(path));
  const raw = await those(named, async (entry) => ARRAY.test(entry.path) || (await isDeepGrey(entry)) !== false);
  const depths = raw.length ? raw : await those(images, isDeepGrey);
  const others = images.filter((entry) => !depths.includes(entry) && !(raw.length && named.includes(entry)));
  const colours = preferring(others, /colou?r|rgb/i);
  const texts = sorted.filter(({ path }) => TEXT.test(path));
  const cameras = preferring(await those(texts, isCamera), /^(scene_)?camera\./i);

  const [colour] = colours;
  const twin = colour && depths.find((entry) => stemOf(entry) === stemOf(colour));
  const [color, depth, camera] = await Promise.all([colour, twin ?? depths[0], cameras[0]].map((entry) => entry?.open()));
  const files = { color, depth, camera };
  const isPaired = twin || (colours.length === 1 && depths.length <= 1);
  return { files, doubt: doubtOf(files, isPaired && cameras.length <= 1), frames: twin ? colours.length : 1 };
}

function doubtOf({ color, depth, camera }, isSure) {
  if (!color && depth) return `“${depth.name}” is depth. Choose the colour image that goes with it.`;
  if (!color) return camera ? `“${camera.name}” describes a camera. Choose the images that go with it.` : "";
  if (depth && !camera) return "There is no camera file among these, and depth needs one. Choose it, or type the numbers.";
  return isSure ? "" : "Several files could fit. Check that these are the ones.";
}

/** Whether a PNG is 16-bit grey, as depth is; undefined for any other format. */
async function isDeepGrey({ path, open }) {
  if (!/\.png$/i.test(path)) return /\.tiff?$/i.test(path) ? undefined : false;
  const [bits, kind] = new Uint8Array(await (await open()).slice(24, 26).arrayBuffer());
  return bits === 16 && kind === 0;
}

async function isCamera({ open }) {
  const file = await open();
  const head = await file.slice(0, HEAD_BYTES).text();
  const isMatrix = BARE_NUMBERS.test(head) && !/pose|extrinsic/i.test(file.name);
  return CAMERA_NAME.test(file.name) || INTRINSICS.test(head) || isMatrix;
}

/** Of a long sequence, only the first files are opened. */
async function those(entries, test) {
  const first = entries.slice(0, MOST_OPENED);
  const passed = await Promise.all(first.map((entry) => test(entry).catch(() => false)));
  return first.filter((_, at) => passed[at]);
}

function preferring(entries, pattern) {
  const preferred = entries.filter(({ path }) => pattern.test(path));
  return preferred.length ? preferred : entries;
}

/** What the images of one moment have in common: "12" for rgb/0012.png and for 12-depth.png. */
function stemOf({ path }) {
  return path.replace(/^.*\/|\.\w+$/g, "").replace(/depth|colou?r|rgb|[-_. ]/gi, "").replace(/^0+(?=\d)/, "");
}
