// The emotion profile, the top tags, and the emotion arc of a long text.

const TOP_TAGS = 12;
const ARC = { width: 600, height: 100 };

function countBars(ids, counts, total) {
  const most = Math.max(1, ...ids.map((id) => counts[id]));
  return ids.map((id) => {
    const share = counts[id] / (total || 1);
    const percent = share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
    const button = bar(id, counts[id] / most, formatCount(counts[id]), " ", html("small", {}, percent));
    button.disabled = !counts[id] && !chosen.has(id);
    return html("li", {}, button);
  });
}

function plantBloom(ids) {
  // Each petal is a drop that fills most of its share of the circle.
  const half = Math.min(Math.PI / ids.length, Math.PI / 6) * 0.94;
  const radius = (106 * Math.sin(half)) / (1 + Math.sin(half));
  const side = radius / Math.tan(half);
  const [x, y] = [side * Math.sin(half), -side * Math.cos(half)];
  const d = `M0 0L${-x} ${y}A${radius} ${radius} 0 1 1 ${x} ${y}Z`;
  byId("bloom").replaceChildren(...ids.map((id, place) =>
    svg("g", { transform: `rotate(${(360 * place) / ids.length}) translate(0 -3)`, style: toned(id), "data-label": id },
      svg("title", {}, labels[id].name), svg("path", { d }), svg("path", { d, class: "petal" }))));
}

function drawProfile(ids, counts, total) {
  const most = Math.max(1, ...ids.map((id) => counts[id]));
  byId("bloom").querySelectorAll(".petal").forEach((petal, place) => {
    // The root makes a petal's area, not its length, follow the count.
    petal.style.transform = `scale(${Math.sqrt(counts[ids[place]] / most)})`;
  });
  const ranked = [...ids].sort((a, b) => counts[b] - counts[a]);
  byId("emotions").replaceChildren(...countBars(ranked, counts, total));
}

function drawTags(counts, total) {
  const present = [...labels.keys()].filter((id) => counts[id]);
  const top = present.filter((id) => !labels[id].emotion).sort((a, b) => counts[b] - counts[a]).slice(0, TOP_TAGS);
  const bars = countBars(top, counts, total);
  byId("tags").replaceChildren(...(bars.length ? bars : [html("li", { class: "none" }, "No tags among these items.")]));

  const offered = present.filter((id) => !chosen.has(id)).sort((a, b) => labels[a].name.localeCompare(labels[b].name));
  const option = (id) => new Option(`${labels[id].name} (${formatCount(counts[id])})`, id);
  const groups = [...new Set(offered.map((id) => labels[id].vocabulary))].sort().map((name) =>
    html("optgroup", { label: name }, offered.filter((id) => labels[id].vocabulary === name).map(option)));
  byId("any-label").replaceChildren(new Option("All labels…", ""), ...groups);
}

const arcX = (arc, section) => (section / (arc.quotes.length - 1)) * ARC.width;

/** For each section, the sum of the scores of these series. */
const stacked = (arc, series) =>
  arc.quotes.map((_, section) => series.reduce((sum, [, scores]) => sum + scores[section], 0));

/** A stream: the emotions lie on each other as bands, each as thick as its score. */
function arcChart(arc) {
  const totals = stacked(arc, arc.series);
  const scale = ARC.height / Math.max(...totals);
  const edge = (bands) => stacked(arc, arc.series.slice(0, bands)).map((sum, section) =>
    [arcX(arc, section), ARC.height / 2 + scale * (sum - totals[section] / 2)]);
  // Level handles at each point keep a curve from overshooting the data.
  const curve = (points) => points[0] + points.slice(1).map(([x, y], before) => {
    const middle = (points[before][0] + x) / 2;
    return `C${middle},${points[before][1]} ${middle},${y} ${x},${y}`;
  }).join("");
  const bands = arc.series.map(([id], band) =>
    svg("path", { style: toned(id), d: `M${curve(edge(band))}L${curve(edge(band + 1).reverse())}Z` }));
  const names = arc.series.map(([id]) => labels[id].name).join(", ");
  return svg("svg", {
    class: "arc", viewBox: `0 0 ${ARC.width} ${ARC.height}`, preserveAspectRatio: "none",
    role: "img", "aria-label": `Emotion arc: ${names}`,
  }, bands);
}

/** The arc with a cursor, moved by pointer or slider, that reads out each section. */
function arcExplorer(arc) {
  const last = arc.quotes.length - 1;
  const chart = arcChart(arc);
  const cursor = chart.appendChild(svg("line", { y2: ARC.height }));
  const legend = html("ul", { class: "legend" });
  const quote = html("blockquote", {});
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Place in the text" });

  function moveTo(section) {
    const felt = arc.series.filter(([, scores]) => scores[section]).map(([id]) => labels[id].name);
    slider.value = section;
    slider.setAttribute("aria-valuetext", `Section ${section + 1}: ${felt.join(", ") || "no emotion"}`);
    fill(cursor, { x1: arcX(arc, section), x2: arcX(arc, section) });
    legend.replaceChildren(...arc.series.map(([id, scores]) => html("li", { style: toned(id) },
      labels[id].name, scores[section] > 0 && html("strong", {}, scores[section].toFixed(2)))));
    quote.textContent = arc.quotes[section];
  }

  slider.addEventListener("input", () => moveTo(slider.valueAsNumber));
  chart.addEventListener("pointermove", (event) => {
    const box = chart.getBoundingClientRect();
    moveTo(Math.max(0, Math.min(last, Math.round(((event.clientX - box.left) / box.width) * last))));
  });
  const heights = stacked(arc, arc.series);
  moveTo(heights.indexOf(Math.max(...heights)));

  const axis = html("div", { class: "axis" }, html("span", {}, "Start"), html("span", {}, "End"));
  return html("figure", {}, html("h3", {}, "Emotion arc"), chart, slider, axis, legend, quote);
}
