const loadQuery = loader("result", "query-error");
const loadExamples = loader("examples", "examples-error");

/** The table whose examples are offered, and the query whose result is shown or on its way. */
let exampleTable = null;
let shownQuery = null;

function forgetQuery() {
  exampleTable = null;
  shownQuery = null;
}

function showQuery(fields) {
  const table = $("table").value;
  const predicate = fields.get("where");
  if (table !== exampleTable || predicate === null) askForExamples(table);
  if (predicate === null) clearQuery();
  else if (table !== shownQuery?.table || predicate !== shownQuery.predicate) runQuery(predicate, false);
  else setPredicate(predicate);
}

function askForExamples(table) {
  exampleTable = table;
  fill("examples");
  loadExamples(
    () => api("status", { table }),
    ({ examples }) => {
      fill("examples", examples.map((example) => button("button.chip", () => ask(example), example)));
      const { view, fields } = place();
      if (examples.length > 0 && view === "query" && !fields.has("where") && $("predicate").value === "") {
        amend({ where: examples[0] });
        runQuery(examples[0], false);
      }
    },
    () => (exampleTable = null),
  );
}

function clearQuery() {
  // This also discards an answer that is still on its way.
  loadQuery(async () => {}, () => {});
  shownQuery = null;
  $("result").hidden = true;
  setPredicate("");
}

function ask(predicate) {
  advance({ where: predicate, stage: null });
  runQuery(predicate, true);
}

/** What the page runs by itself, for an example or an address, stays out of the query log and so out of the advice. */
function runQuery(predicate, asked) {
  const query = { table: $("table").value, predicate };
  shownQuery = query;
  setPredicate(predicate);
  complain("examples-error", null);
  $("query-status").textContent = "Searching…";
  loadQuery(
    () => api("show", { ...query, log: asked }),
    (answer) => {
      $("result").hidden = false;
      drawRows(query, answer);
      drawPlan(answer);
      $("query-status").textContent = $("rows-title").textContent;
      if (asked) reveal($("rows").querySelector("mark") ?? $("rows-title"));
    },
    () => {
      shownQuery = null;
      $("result").hidden = true;
      $("query-status").textContent = "";
    },
  );
}

function drawPlan({ plan, bytes_read }) {
  const [whole, last] = [plan.stages[0], plan.stages.at(-1)];
  fill(
    "result-figures",
    figure("Files to read", count(last.files), `of ${count(whole.files)}`),
    figure("Zones to read", count(last.zones), `of ${count(whole.zones)}`),
    figure("Rows to read", count(last.rows), `of ${count(whole.rows)}`),
    figure("Data fetched", bytes(bytes_read), `of ${bytes(whole.bytes)}`),
  );
  fill("notes", plan.notes.map((note) => el("li", note)));
  const chosen = plan.stages.findIndex((stage) => stage.name === place().fields.get("stage"));
  drawStages(plan, chosen < 0 ? plan.stages.length - 1 : chosen);
  drawKeptFiles(plan);
}

function setPredicate(text) {
  $("predicate").value = text;
  fitPredicate();
}

function fitPredicate() {
  $("predicate").style.height = "auto";
  $("predicate").style.height = `${$("predicate").scrollHeight}px`;
}

onSubmit("query-form", () => ask($("predicate").value));
addEventListener("resize", fitPredicate);
$("predicate").oninput = fitPredicate;
$("predicate").onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    $("query-form").requestSubmit();
  }
};
