// The calibration's warnings come in the command line's English. A tablet has no flags and no axes, so it rewords them.

import { say } from "./words.js";

const REMARKS = {
  noLines: /^No (shooting line|goal line)s were found/,
  noLine: /^The (shooting line|goal line|touchline) at (\w+ [xy]) was not found/,
  noCentreLine: /^The centre line was not found/,
  sizeAssumed: /^The pitch is taken to be (\d+) mm long/,
  partInView: /^Only part of the pitch is in view/,
  sizeFromMarkings: /^The scale is taken from the markings/,
  otherSize: /^--pitch looks about (\d+)% too (large|small)/,
  stretched: /^The picture looks stretched/,
  cropped: /^The picture may have been cropped/,
  otherWidth: /^--pitch gives a width of (\d+) mm, but at that length the picture shows (\d+) mm/,
  heightAssumed: /^The camera's height cannot be told/,
  otherHeight: /^--camera-height is (\d+) mm, but the picture shows about (\d+) mm/,
  otherLens: /^The picture's perspective does not agree/,
  rough: /^The lines fix places only to about (\d+) mm/,
  irregular: /^The markings are not regulation, and are judged as painted: (.*)\.$/,
  otherKits: /^The bases do not look like/,
};

// One that is not known here is shown as it came.
export function remarkWords(text) {
  for (const [name, pattern] of Object.entries(REMARKS)) {
    const found = pattern.exec(text);
    if (found) return say.remarks[name](...found.slice(1).map((part) => say.remarkParts[part] ?? part));
  }
  return text;
}
