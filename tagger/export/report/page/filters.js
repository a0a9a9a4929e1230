// The filters, kept in the address so that a view can be bookmarked, and the gallery that follows them.

// Only this many cards are built at a time, which keeps a large collection quick.
const PAGE = 60;

const search = byId("search");
const gallery = byId("gallery");
const viewer = byId("viewer");
const vocabulary = byId("vocabulary");
const kindButtons = [...byId("kinds").children];
let kind = "";
let matches = [];
let viewed = 0;

const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const searchWords = () => fold(search.value).split(/\s+/).filter(Boolean);
const isKind = (item, wanted) => !wanted || item.kind === wanted || (wanted === "untagged" && !item.labels.length);
const emotionIds = () => emotions[vocabulary.selectedIndex]?.labels ?? [];

function searchable(item) {
  item.searchable ??= fold([
    item.name,
    ...item.parts.map(([, runs]) => plainText(runs)),
    ...item.labels.flatMap(({ id }) => [labels[id].name, ...labels[id].parents]),
  ].join("\n"));
  return item.searchable;
}

function showMore() {
  const start = gallery.children.length;
  const [searched] = searchWords();
  gallery.append(...matches.slice(start, start + PAGE).map((item, index) => card(item, start + index, searched)));
  byId("more").hidden = gallery.children.length === matches.length;
}

const opener = (position) => gallery.children[position].querySelector(".open");

function update() {
  const words = searchWords();
  const wanted = [...chosen];
  const scoreOf = (item, id) => item.labels.find((label) => label.id === id)?.score ?? -1;
  const strength = (item) => Math.min(1, ...wanted.map((id) => scoreOf(item, id)));
  matches = items.filter((item) =>
    isKind(item, kind) && strength(item) >= 0 && words.every((word) => searchable(item).includes(word)));
  if (wanted.length) matches.sort((a, b) => strength(b) - strength(a));

  const counts = labels.map(() => 0);
  for (const item of matches) for (const { id } of item.labels) counts[id] += 1;
  drawProfile(emotionIds(), counts, matches.length);
  drawTags(counts, matches.length);

  for (const button of kindButtons) button.setAttribute("aria-pressed", button.dataset.kind === kind);
  byId("chosen").replaceChildren(...wanted.map(chip));
  const all = `${formatCount(items.length)} ${items.length === 1 ? "item" : "items"}`;
  byId("status").textContent = matches.length === items.length ? all : `${formatCount(matches.length)} of ${all}`;
  byId("empty").hidden = matches.length > 0;
  gallery.replaceChildren();
  showMore();
}

function filtersChanged() {
  const filters = [["search", search.value], ["kind", kind], ...[...chosen].map((id) => ["label", labels[id].key])];
  const scrolledPast = gallery.getBoundingClientRect().top < 0;
  update();
  if (scrolledPast) gallery.scrollIntoView();
  history.replaceState(null, "", `#${new URLSearchParams(filters.filter(([, value]) => value))}`);
}

function readAddress() {
  const filters = new URLSearchParams(location.hash.slice(1));
  const keys = filters.getAll("label");
  search.value = filters.get("search") ?? "";
  kind = filters.get("kind") ?? "";
  chosen.clear();
  labels.forEach((label, id) => keys.includes(label.key) && chosen.add(id));
  update();
}

function toggleLabel(control) {
  const id = Number(control.dataset.label);
  const chart = control.closest(".bars");
  if (!chosen.delete(id)) chosen.add(id);
  viewer.close();
  filtersChanged();
  // The control has been redrawn, so the keyboard's place passes to its successor.
  const selector = `[data-label="${id}"]`;
  (chart?.querySelector(selector) ?? byId("chosen").querySelector(selector) ?? gallery).focus({ preventScroll: true });
}

function view(position) {
  viewed = (position + matches.length) % matches.length;
  const item = matches[viewed];
  const pane = byId("details");
  byId("viewer-title").textContent = item.name;
  pane.className = item.kind;
  pane.replaceChildren(...details(item));
  if (!viewer.open) viewer.showModal();
  if (!viewer.contains(document.activeElement)) pane.focus();
  pane.scrollTop = 0;
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-label], [data-position], [data-kind]");
  if (target === viewer) viewer.close();
  if (!control) return;
  if ("label" in control.dataset) toggleLabel(control);
  else if ("position" in control.dataset) view(Number(control.dataset.position));
  else {
    kind = control.dataset.kind;
    filtersChanged();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (viewer.open && step) view(viewed + step);
  else if (!viewer.open && event.key === "/") {
    event.preventDefault();
    search.select();
    search.focus();
  }
});

search.addEventListener("input", filtersChanged);
window.addEventListener("hashchange", readAddress);
vocabulary.addEventListener("change", () => {
  plantBloom(emotionIds());
  update();
});
byId("any-label").addEventListener("change", ({ target }) => {
  chosen.add(Number(target.value));
  filtersChanged();
});
byId("any-label").addEventListener("keydown", (event) => {
  // On a closed list these keys would add a filter at each press.
  if (event.ctrlKey || event.metaKey || !/^(Arrow.*|\S)$/.test(event.key) || !event.target.showPicker) return;
  event.preventDefault();
  event.target.showPicker();
});
byId("clear").addEventListener("click", () => {
  chosen.clear();
  search.value = kind = "";
  filtersChanged();
  gallery.focus({ preventScroll: true });
});
byId("skip").addEventListener("click", (event) => {
  // Following the link would replace the filters in the address.
  event.preventDefault();
  gallery.focus();
});
byId("more").addEventListener("click", () => {
  const first = gallery.children.length;
  showMore();
  opener(first).focus();
});
byId("previous").addEventListener("click", () => view(viewed - 1));
byId("next").addEventListener("click", () => view(viewed + 1));
byId("close").addEventListener("click", () => viewer.close());
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && showMore(), { rootMargin: "800px" })
  .observe(byId("more"));

vocabulary.append(...emotions.map(({ name }) => new Option(name)));
vocabulary.hidden = emotions.length < 2;
byId("profile").hidden = !emotions.length;
for (const button of kindButtons) {
  const count = items.filter((item) => isKind(item, button.dataset.kind)).length;
  button.hidden = button.dataset.kind !== "" && (count === 0 || count === items.length);
}
byId("kinds").hidden = kindButtons.filter((button) => !button.hidden).length < 2;
plantBloom(emotionIds());
readAddress();
