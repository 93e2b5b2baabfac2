// The score on a transparent page, to lay over a stream.

import { live, onChange, subscribe } from "./lib/live.js";
import { scoreView } from "./views/score.js";

const score = scoreView();
document.documentElement.classList.add("transparent");
document.body.append(score);
onChange(() => {
  score.hidden = live.lost || !live.status; // a stream is better with no score than a stale one
  document.body.classList.toggle("lost", live.lost);
});
subscribe({ topics: "match", rate: 4 });
