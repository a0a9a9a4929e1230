// An item as a card and in the viewer. A run of text is a string, or [string, ids of the labels it supports].

const CARD_LENGTH = 420;
const SHORT_LENGTH = 130;
const LEAD_IN = 70;
const CARD_CHIPS = 6;
const CAPTIONS = ["title", "headline", "description", "subject"];
const FIELD_NAMES = {
  title: "Title", headline: "Headline", description: "Caption", subject: "Subject",
  keyword: "Keywords", branch: "Filed under", person: "People", name: "Name",
};

const runText = (run) => (typeof run === "string" ? run : run[0]);
const plainText = (runs) => runs.map(runText).join("");
const supported = (run) => (typeof run === "string" ? [] : run[1]);

function marked(runs) {
  return runs.map((run) => {
    const ids = supported(run);
    if (!ids.length) return run;
    const id = ids.find((id) => chosen.has(id)) ?? ids.find((id) => labels[id].emotion) ?? ids[0];
    return html("mark", {
      class: labels[id].emotion || chosen.has(id) ? null : "tag",
      style: toned(id),
      title: ids.map((id) => labels[id].name).join(", "),
    }, run[0]);
  });
}

/** The runs between two offsets of their text. Evidence is kept whole. */
function sliceRuns(runs, start, end) {
  let offset = 0;
  return runs.flatMap((run) => {
    const from = offset;
    offset += runText(run).length;
    if (offset <= start || from >= end) return [];
    return [typeof run === "string" ? run.slice(Math.max(0, start - from), end - from) : run];
  });
}

/** What a card shows of a text: the place that was searched or filtered for, else the first evidence. */
function excerpt(runs, searched) {
  const text = plainText(runs);
  if (text.length <= SHORT_LENGTH) return runs;
  const offsetOf = (wanted) => {
    const index = runs.findIndex((run) => supported(run).some(wanted));
    return index < 0 ? -1 : plainText(runs.slice(0, index)).length;
  };
  const places = [
    searched ? text.toLowerCase().indexOf(searched) : -1, offsetOf((id) => chosen.has(id)), offsetOf(() => true),
  ];
  const place = places.find((offset) => offset >= 0) ?? 0;
  const space = place > SHORT_LENGTH ? text.indexOf(" ", place - LEAD_IN) : -1;
  const start = space < 0 ? 0 : Math.min(place, space + 1);
  const end = start + CARD_LENGTH;
  return [start ? "… " : "", ...sliceRuns(runs, start, end), end < text.length ? "…" : ""];
}

const partsOf = (item, field) => item.parts.filter(([name]) => name === field).map(([, runs]) => runs);
const joinRuns = (pieces, separator) => pieces.flatMap((runs, index) => (index ? [separator, ...runs] : runs));

function caption(item) {
  const written = CAPTIONS.flatMap((field) => partsOf(item, field));
  const choices = [written, partsOf(item, "keyword"), partsOf(item, "name")];
  return joinRuns(choices.find((pieces) => pieces.length) ?? [], " · ");
}

function picture(item) {
  if (item.thumbnail) {
    const alt = plainText(caption(item)) || item.name;
    return html("img", { class: "picture", loading: "lazy", src: item.thumbnail, alt });
  }
  const frame = svg("path", { d: "M3 5h18v14H3zM3 16l5-5 4 4 3-3 6 6M16 9h.5" });
  return html("div", { class: "picture placeholder" },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, frame), "No preview");
}

const noLabels = (item) => html("p", { class: "none" }, item.note ? `No labels: ${item.note}` : "No labels");

/** A card is too narrow for the text's own line breaks, and keeps only those between paragraphs. */
const reflow = (run) =>
  (typeof run === "string" ? run.replace(/\s+/g, (space) => (/\n\s*\n/.test(space) ? "\n" : " ")) : run);

function card(item, position, searched) {
  const runs = excerpt(item.kind === "image" ? caption(item) : partsOf(item, "text")[0], searched).map(reflow);
  const ids = item.labels.map(({ id }) => id);
  const mood = ids.find((id) => labels[id].emotion);
  const names = ids.map((id) => labels[id].name);
  const shown = ids.filter((id, rank) => chosen.has(id) || (rank < CARD_CHIPS && names.indexOf(names[rank]) === rank));
  // Tab goes from card to card; the viewer offers the same labels to the keyboard.
  const chips = shown.map((id) => fill(chip(id), { tabindex: -1 }));
  const short = plainText(runs).length <= SHORT_LENGTH;
  return html("article", { class: `card ${item.kind}`, style: mood === undefined ? null : `--mood: ${labels[mood].tone}` },
    item.kind === "image" && picture(item),
    html("div", { class: "body" },
      html("p", { class: short ? "words short" : "words", dir: "auto" }, marked(runs)),
      item.arc && arcChart(item.arc),
      ids.length ? html("div", { class: "chips" }, chips) : noLabels(item),
      html("h3", {}, html("button", { class: "open", "data-position": position, title: item.name }, item.name))));
}

function photoDetails(item) {
  const rows = Object.entries(FIELD_NAMES).map(([field, name]) => {
    const runs = joinRuns(partsOf(item, field), ", ");
    return runs.length > 0 && [html("dt", {}, name), html("dd", { class: "words", dir: "auto" }, marked(runs))];
  });
  return [picture(item), html("dl", {}, rows)];
}

function textDetails(item) {
  return [
    item.arc && arcExplorer(item.arc),
    item.abridged && html("p", { class: "none" }, "A long text, shown in excerpts around its evidence."),
    html("p", { class: "words", dir: "auto" }, marked(partsOf(item, "text")[0])),
  ];
}

function details(item) {
  const verdicts = item.labels.map(({ id, score, terms, manual }) =>
    html("li", {}, bar(id, score, score.toFixed(2)), html("p", {}, manual ? "Set by a person" : terms.join(", "))));
  return [
    html("div", {}, item.kind === "image" ? photoDetails(item) : textDetails(item)),
    html("aside", {}, html("h3", {}, "Labels and evidence"),
      verdicts.length ? html("ul", { class: "verdicts" }, verdicts) : noLabels(item)),
  ];
}
