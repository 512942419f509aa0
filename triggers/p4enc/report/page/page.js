"use strict";
// Text from the depot reaches the page only through `append`, which never reads it as HTML.

const byId = (id) => document.getElementById(id);
const [files, phrases, records, summaries] = ["files", "phrases", "records", "summaries"].map((id) =>
  JSON.parse(byId(id).textContent),
);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const fileByPath = new Map(files.map((file) => [file.path, file]));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// The view is kept in the address, so that Back works and a link can be sent.
const currentView = () => ({ folder: "", rule: "", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });

function link(changes, className, ...children) {
  const made = element("a", className, ...children);
  made.href = "#" + new URLSearchParams({ ...currentView(), ...changes });
  return made;
}

function showInPages(parent, items, size, draw) {
  let shown = 0;
  const more = element("button", "");
  more.onclick = () => {
    more.before(...items.slice(shown, (shown += size)).map(draw));
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= items.length;
  };
  parent.replaceChildren(more);
  more.onclick();
}

function totalsOf(file, rule) {
  const totals = { file, error: 0, warning: 0 };
  for (const [name, severity, count] of file.counts) if (!rule || name === rule) totals[severity] += count;
  return totals;
}

function addTo(groups, name, { error, warning }) {
  if (!groups.has(name)) groups.set(name, { name, files: { error: 0, warning: 0 }, findings: { error: 0, warning: 0 } });
  const group = groups.get(name);
  group.files[error ? "error" : "warning"] += 1;
  group.findings.error += error;
  group.findings.warning += warning;
}

const sum = (totals) => totals.error + totals.warning;

function drawChart(parent, groups, rowOf) {
  const measure = byId("measure").value;
  const rows = [...groups.values()].sort((a, b) => sum(b[measure]) - sum(a[measure]));
  showInPages(parent, rows, 12, (group) => {
    const bar = element("span", "bar");
    for (const [severity, count] of Object.entries(group[measure])) {
      if (count) bar.appendChild(element("span", severity)).style.width = `${(100 * count) / sum(rows[0][measure])}%`;
    }
    const figures = `${plural(sum(group.files), "file")}, ${plural(sum(group.findings), "finding")}`;
    return rowOf(group.name, element("span", "quiet", figures), bar);
  });
}

function drawLine(label, tone, pieces) {
  const marked = pieces.map((piece, index) => (index % 2 && piece ? element("mark", tone, piece) : piece));
  return pieces.length ? element("div", "line", element("span", "quiet", label), element("code", "", ...marked)) : "";
}

function drawFinding([line, rule, severity, message, before, after, ...advice]) {
  return element(
    "article",
    phrases[severity],
    element("p", "", element("b", "", `Line ${line}, ${phrases[severity]} ${phrases[rule]}: `), phrases[message]),
    drawLine("before", "", before),
    drawLine("after", "clean", after),
    ...advice.map((step, index) => element("p", "quiet", index ? "" : "Fix: ", phrases[step])),
  );
}

// A copy is listed under its original, where that is in view too.
function withCopiesFolded(found) {
  const copies = new Map(found.filter(({ file }) => !file.sameAs).map(({ file }) => [file.path, []]));
  for (const { file } of found) copies.get(file.sameAs)?.push(file.path);
  const listed = found.filter(({ file }) => !copies.has(file.sameAs));
  return listed.map((totals) => ({ ...totals, copies: copies.get(totals.file.path) ?? [] }));
}

function drawFile(totals, folder, rule) {
  const { file, error, warning, copies } = totals;
  const name = file.path.slice(folder.length) + (file.change ? ` (change ${file.change})` : "");
  const figures = element("span", "quiet", `${plural(error, "error")}, ${plural(warning, "warning")}`);
  const alike = copies.length ? element("small", "", ` and ${copies.length} with the same content`) : "";
  const details = element("details", "", element("summary", "", figures, name, alike));
  const open = () => {
    const original = fileByPath.get(file.sameAs) ?? file;
    const findings = original.findings.filter((finding) => !rule || phrases[finding[1]] === rule);
    if (file.sameAs) details.append(element("p", "quiet", `The same content as ${file.sameAs}, which the commands name.`));
    if (copies.length) details.append(element("p", "quiet", `Also at: ${copies.join(", ")}`));
    showInPages(details.appendChild(element("div", "")), findings, 50, drawFinding);
    const left = sum(totals) - findings.length;
    if (left) details.append(element("p", "quiet", `${plural(left, "more finding")} counted, but not listed.`));
  };
  details.addEventListener("toggle", open, { once: true });
  return details;
}

// The folder that holds them all, so that no click is spent on a chart with one bar.
function commonFolder(found) {
  let folder = found[0].file.path.replace(/[^/\\]*$/, "");
  for (const { file } of found) {
    while (!file.path.startsWith(folder)) folder = folder.slice(0, -1).replace(/[^/\\]*$/, "");
  }
  return folder;
}

function drawTrail(folder, rule) {
  let path = "";
  const steps = (folder.match(/[/\\]*[^/\\]+[/\\]/g) ?? []).map((step) => link({ folder: (path += step) }, "", step));
  const filter = rule ? link({ rule: "" }, "filter", `only ${rule} \u00d7`) : "";
  byId("trail").replaceChildren(link({ folder: "", rule: "" }, "", "Everything"), " \u203a ", ...steps, filter);
}

function draw() {
  const view = currentView();
  const wanted = byId("search").value.trim().toLowerCase();
  const inView = files.filter((file) => file.path.startsWith(view.folder) && file.path.toLowerCase().includes(wanted));
  const found = inView.map((file) => totalsOf(file, view.rule)).filter(sum);
  const folder = found.length ? commonFolder(found) : view.folder;
  const [folders, rules] = [new Map(), new Map()];
  for (const totals of found) addTo(folders, /^[/\\]*[^/\\]+[/\\]|/.exec(totals.file.path.slice(folder.length))[0], totals);
  for (const file of inView.filter(({ path }) => path.startsWith(folder))) {
    for (const rule of new Set(file.counts.map(([name]) => name))) addTo(rules, rule, totalsOf(file, rule));
  }
  drawTrail(folder, view.rule);
  drawChart(byId("folders"), folders, (name, ...rest) =>
    name
      ? link({ folder: folder + name }, "row", element("span", "", name), ...rest)
      : element("div", "row", element("span", "", "(files in this folder itself)"), ...rest),
  );
  drawChart(byId("rules"), rules, (rule, ...rest) =>
    link({ rule }, "row", element("span", "", rule), ...rest, element("small", "quiet", summaries[rule])),
  );
  found.sort((a, b) => b.error - a.error || b.warning - a.warning);
  byId("listed").textContent = `${plural(found.length, "file")}, those with the most errors first`;
  showInPages(byId("list"), withCopiesFolded(found), 50, (totals) => drawFile(totals, folder, view.rule));
}

if (files.length) {
  addEventListener("hashchange", draw);
  byId("search").oninput = byId("measure").onchange = draw;
  draw();
  byId("fallback").remove();
  document.querySelector("main").hidden = false;
}
showInPages(byId("record-list"), records, 50, (line) => element("p", "", line));
byId("others").hidden = !records.length;
