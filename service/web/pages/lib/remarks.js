// The calibration's warnings come in the command line's English. A tablet has no flags and no axes, so it rewords them.

import { format } from "./catalogue.js";
import { say } from "./words.js";

const REMARKS = {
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

// One that is not known here is shown as it came.
export function remarkWords(text) {
  for (const [name, pattern] of Object.entries(REMARKS)) {
    const found = pattern.exec(text);
    if (!found) continue;
    const values = Object.entries(found.groups ?? {}).map(([placeholder, term]) => [placeholder, say.warningTerms[term] ?? term]);
    return format(say.calibrationWarnings[name], Object.fromEntries(values));
  }
  return text;
}
