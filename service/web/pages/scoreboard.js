// The score on a transparent page, to lay over a stream.

import { follow, live, onChange } from "./lib/live.js";
import { scoreView } from "./views/score.js";

const score = scoreView();
document.documentElement.classList.add("transparent");
document.body.append(score);
onChange(() => (score.hidden = live.lost || !live.status)); // a stream is better with no score than a stale one
follow({ topics: "match", rate: 4 });
