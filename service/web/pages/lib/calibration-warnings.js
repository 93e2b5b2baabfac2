// Translates the calibration's and the camera's warnings. They arrive in English and name command-line flags and axes, which a tablet lacks.

import { format, loadCatalogue } from "./catalogue.js";
import { language, messages } from "./text.js";

const PATTERNS = {
  noPitch: /^no pitch found in .*?: (?<reason>.*)/,
  noLines: /^No (?<line>shooting line|goal line)s were found/,
  noLine: /^The (?<line>shooting line|goal line|touchline) at (?<where>\w+ [xy]) was not found/,
  noCentreLine: /^The centre line was not found/,
  sizeAssumed: /^The pitch is taken to be (?<mm>\d+) mm long/,
  partInView: /^Only part of the pitch is in view/,
  sizeFromMarkings: /^The scale is taken from the markings/,
  otherSize: /^--pitch looks about (?<percent>\d+)% too (?<way>large|small)/,
  stretched: /^The picture looks stretched/,
  cropped: /^The picture may have been cropped/,
  otherWidth: /^--pitch gives a width of (?<given>\d+) mm, but at that length the picture shows (?<seen>\d+) mm/,
  heightAssumed: /^The camera's height cannot be told/,
  otherHeight: /^--camera-height is (?<given>\d+) mm, but the picture shows about (?<seen>\d+) mm/,
  otherLens: /^The picture's perspective does not agree/,
  rough: /^The lines fix places only to about (?<mm>\d+) mm/,
  irregular: /^The markings are not regulation, and are judged as painted: (?<list>.*)\.$/,
  otherKits: /^The bases do not look like/,
};
const SOURCE_ADVICE = /(\. For a stream or a video, give it with|, or use) --source.*/;
// Each English message is the phrase by which a camera's fault is known. An English page shows the camera's fuller words.
const CAMERA_PHRASES = language === "en" ? {} : (await loadCatalogue("web", "en")).cameraCauses;

// Returns the warning in the page's language. If no pattern matches it, it only loses any advice for the command line.
export function warningText(text) {
  for (const [name, pattern] of Object.entries(PATTERNS)) {
    const found = pattern.exec(text);
    if (!found) continue;
    const values = Object.entries(found.groups ?? {}).map(([placeholder, term]) => [placeholder, messages.warningTerms[term] ?? term]);
    return format(messages.calibrationWarnings[name], Object.fromEntries(values));
  }
  const causes = Object.keys(CAMERA_PHRASES).filter((name) => text.includes(CAMERA_PHRASES[name]));
  return causes.map((name) => messages.cameraCauses[name]).join(" ") || text.replace(SOURCE_ADVICE, "");
}
