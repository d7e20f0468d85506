// The API's remedies are for programs: they name fields, headers and methods. These are for a person at the page.

import { capitalised } from "./dom.js";

const BY_STATUS = {
  0: "The server did not answer.",
  401: "The server needs its token.",
  429: "The server is busy with other people's frames. Try again in a minute.",
};

const REWORDED = [
  [/.*keep this scene.*/, "The server no longer keeps this frame: it was restarted, or the frame was idle too long."],
  [/.*no such object.*/, "That object is no longer in view."],
  [/, as multipart\/form-data|, or put \S+ in the folder/, ""],
  [/`colou?r`/g, "“Colour”"],
  [/`depth`/g, "“Depth”"],
  [/`camera`/g, "“Camera”"],
  [/`?depth_units_per_metre`?/g, "“Depth units a metre”"],
  [/; say `register_depth` .*/, ""],
  [/a calibration file that docs\/\S+ lists/, "the camera's own calibration file"],
];

/** Of a file, a field or an intrinsic, which a capital would change. */
const BEGINS_WITH_A_NAME = /^(\S*[._]\w|[fc][xy]\b)/;

export function inPageWords(status, detail) {
  const reworded = REWORDED.reduce((text, [from, to]) => text.replace(from, to), detail);
  return BY_STATUS[status] ?? (BEGINS_WITH_A_NAME.test(reworded) ? reworded : capitalised(reworded));
}
