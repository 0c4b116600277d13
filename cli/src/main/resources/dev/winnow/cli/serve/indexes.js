const INDEX_HEADINGS = ["Index", "Size", "Coverage", "False positives", "Uses", "State"];
const UPKEEP = { none: "up to date", refresh: "needs a refresh", rebuild: "needs a rebuild" };
const loadStatus = loader("status", "status-error");
const loadAdvice = loader("advice", "advice-error");

function showIndexes(fields) {
  $("budget").value = fields.get("budget") ?? "";
  loadStatus(() => api("status", { table: $("table").value }), drawStatus, () => ($("status").hidden = true));
  askForAdvice();
}

function drawStatus(status) {
  const { costs } = status;
  $("status").hidden = false;
  fill(
    "table-figures",
    figure("Rows", count(status.rows), `in ${counted(status.files, "file")}`),
    figure("Data", bytes(status.bytes), counted(status.columns.length, "column")),
    figure("Index", bytes(costs.stored_bytes), `${rounded((100 * costs.stored_bytes) / Math.max(1, status.bytes))}% of the data`),
    figure("Reading saved", bytes(costs.saved_bytes), `in ${counted(costs.queries, "query", "queries")}`),
  );
  $("location").textContent = status.location;
  drawVersion("table-version", status.version);
  const rows = status.indexes.map((index) => indexRow(index, status));
  const none = el("p.empty", "There is no index yet. Run some queries, and the advice below will name the best ones.");
  fill("index-list", rows.length > 0 ? table(INDEX_HEADINGS, rows) : none);
  fill("columns", status.columns.map((column) => el("span.chip", el("b", column.name), ` ${column.type}`)));
  drawCosts(costs);
}

function indexRow(index, status) {
  const observed = index.observed_false_positive_rate;
  const kind = index.columns.join(", ") + (index.prefix ? `, first ${counted(index.prefix, "byte")}` : "");
  const cells = [
    [el("b", index.name), el("small", kind === index.name ? counted(index.keys, "key") : kind)],
    [bytes(index.bytes), el("small", `${rounded(index.bits_per_key)} bits per key`)],
    [`${count(index.files_covered)} of ${counted(status.files, "file")}`, meter(index.rows_covered / status.rows)],
    [
      observed === null ? "not measured yet" : `${percent(observed)} observed`,
      el("small", `${percent(index.expected_false_positive_rate)} expected`),
    ],
    count(index.uses),
    el(`span.badge.${index.upkeep}`, UPKEEP[index.upkeep]),
  ];
  return el("tr", cells.map((content, position) => headed(INDEX_HEADINGS[position], el("td", content))));
}

function drawCosts(costs) {
  const lines = [
    ["spent", "Building", costs.build_bytes_read + costs.build_bytes_written],
    ["spent", "Storing", costs.stored_bytes],
    ["spent", "Reading the index", costs.probe_bytes],
    ["saved", "Reading saved", costs.saved_bytes],
  ];
  const largest = Math.max(1, ...lines.map((line) => line[2]));
  fill("costs", lines.map(([kind, name, size]) => el(`div.cost.${kind}`, pair(name, bytes(size)), meter(size / largest))));
  const since = costs.since ? ` since ${moment(costs.since)}` : "";
  $("costs-note").textContent =
    `From the log of ${counted(costs.builds, "build")} and ${counted(costs.queries, "query", "queries")}${since}. ` +
    "The saving is the data that only an index could rule out, beyond what partitions and value ranges do.";
}

function askForAdvice() {
  $("advice-summary").textContent = "Sampling the table…";
  fill("advice");
  loadAdvice(
    () => api("advice", { table: $("table").value, budget: $("budget").value.trim() || null }),
    (answer) => {
      $("advice-summary").textContent = summaryOf(answer);
      fill("advice", answer.advice.map(adviceEntry));
    },
    () => ($("advice-summary").textContent = ""),
  );
}

function summaryOf({ queries, logging, summary }) {
  if (queries > 0) return summary;
  return logging
    ? "Advice comes from the queries that were run on this table, and there are none yet. Run some in the Query view."
    : "Advice comes from the queries that were run on this table, but this server was started with its query log turned off.";
}

function adviceEntry(step) {
  const figures = [
    step.action === "drop" && `frees ${bytes(step.bytes)}`,
    step.action !== "drop" && step.bytes > 0 && bytes(step.bytes) + (step.fpp ? ` with ${percent(step.fpp)} false positives` : ""),
    step.saved_bytes_per_query > 0 && `saves ${bytes(step.saved_bytes_per_query)} per query`,
  ].filter(Boolean);
  const command = el("code", step.command);
  const copy = button("button", () => {
    getSelection().selectAllChildren(command);
    navigator.clipboard.writeText(step.command).then(() => (copy.textContent = "Copied"), () => (copy.textContent = "Selected"));
  }, "Copy");
  copy.ariaDescription = step.command;
  return el(
    "li",
    el("div.line", el(`span.badge.${step.action}`, step.action), el("b", step.columns.join(", ")), el("span.hint", figures.join(" · "))),
    el("p", step.reason),
    el("div.command", command, copy),
  );
}

onSubmit("advice-form", () => {
  amend({ budget: $("budget").value.trim() || null });
  showIndexes(place().fields);
});
