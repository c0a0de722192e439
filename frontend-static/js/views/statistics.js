// How the repetition filter has decided: counts, time, and a histogram of similarity.

import { h } from "../ui/dom.js";
import { count } from "../ui/words.js";

export function statisticsView({ checked, actions, similarity, seconds }) {
  if (!checked) return null;
  const figure = (name, value) => h("div", {}, h("dt.eyebrow", {}, name), h("dd", {}, value));
  const whole = (number) => Math.round(number).toLocaleString("en");
  return h(
    "section.statistics",
    { "aria-label": "Statistics" },
    h(
      "dl",
      {},
      figure("Accepted", whole(actions.ACCEPT)),
      figure("Flagged", whole(actions.FLAG)),
      figure("Skipped", whole(actions.SKIP)),
      figure("Mean time", `${whole(seconds.mean * 1000)} ms`),
    ),
    histogram(similarity),
  );
}

function histogram(bands) {
  const most = Math.max(...bands.map((band) => band.count));
  const bars = bands.map(({ low, high, count: size }) => {
    const range = `${Math.round(low * 100)} to ${Math.round(high * 100)}%`;
    const label = `${range}: ${count(size, "paragraph")}`;
    const bar = h("span", size ? { role: "img", title: label } : {});
    bar.style.setProperty("--share", size / most);
    return bar;
  });
  const caption = ["0%", "Similarity to earlier text", "100%"].map((text) => h("span", {}, text));
  return h("figure", {}, h("div.histogram", {}, bars), h("figcaption", {}, caption));
}
