// The page's data, and small builders. Users' text only ever enters the page as text nodes.

const { labels, items, emotions } = JSON.parse(document.getElementById("data").textContent);

const KNOWN_TONES = new Map(Object.entries({
  joy: "#e8ab1c", trust: "#62b36f", fear: "#8b6bd0", surprise: "#e86fae", sadness: "#4a88d6",
  disgust: "#8aa332", anger: "#de4f3f", anticipation: "#ee853a", positive: "#62b36f", negative: "#de4f3f",
}));

labels.forEach((label, index) => {
  // Steps of the golden angle keep the emotions of any other vocabulary apart.
  const spare = `oklch(68% 0.14 ${(index * 137.5) % 360})`;
  label.tone = label.emotion ? KNOWN_TONES.get(label.name.toLowerCase()) ?? spare : "var(--accent)";
  label.key = JSON.stringify([label.vocabulary, ...label.parents, label.name]);
  label.path = [label.vocabulary, ...label.parents, label.name].join(" › ");
});

const byId = (id) => document.getElementById(id);
const formatCount = new Intl.NumberFormat("en").format;
const toned = (id) => `--tone: ${labels[id].tone}`;

function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The ids of the labels that an item must have. A click on anything with `data-label` toggles one. */
const chosen = new Set();

function labelButton(id, className, ...children) {
  const attributes = { "data-label": id, "aria-pressed": chosen.has(id), title: labels[id].path };
  return html("button", { class: className, style: toned(id), ...attributes }, ...children);
}

const chip = (id) => labelButton(id, labels[id].emotion ? "chip emotion" : "chip", labels[id].name);

function bar(id, share, ...figures) {
  return labelButton(id, "bar",
    html("span", { class: "name" }, labels[id].name), " ",
    html("span", { class: "number" }, figures),
    html("span", { class: "track", style: `--share: ${share}` }));
}
