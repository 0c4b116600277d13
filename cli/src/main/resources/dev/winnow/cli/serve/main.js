const VIEWS = { query: showQuery, indexes: showIndexes, simulator: showSimulator };
const loadTables = loader("table", "page-error");
let tables = [];

function start(onOpen, onRefusal) {
  loadTables(
    connect,
    (names) => {
      tables = names;
      fill("table", tables.map((name) => new Option(name, name)));
      document.querySelectorAll("[data-needs-table]").forEach((element) => (element.hidden = tables.length === 0));
      forgetQuery();
      show();
      onOpen?.();
    },
    onRefusal,
  );
}

function show() {
  const { view: wanted, fields } = place();
  const view = tables.length === 0 ? "simulator" : Object.hasOwn(VIEWS, wanted) ? wanted : "query";
  const table = fields.get("table") ?? tables[0];
  const missing = view !== "simulator" && !tables.includes(table);
  amend({ table }, view);
  $("table").value = table;
  complain("page-error", missing && `This server has no table called ${table}. Choose one from the list above.`);
  for (const link of document.querySelectorAll("nav a")) {
    const current = link.dataset.view === view;
    link.ariaCurrent = current ? "page" : null;
    $(`view-${link.dataset.view}`).hidden = !current || missing;
    if (current) document.title = [view !== "simulator" && table, link.textContent, "Winnow"].filter(Boolean).join(" · ");
  }
  if (!missing) VIEWS[view](fields);
}

$("table").onchange = () => {
  advance({ table: $("table").value, where: null, stage: null });
  show();
};
onSubmit("token-form", () => {
  offerToken($("token").value);
  $("token").value = "";
  complain("token-error", null);
  start(
    () => document.querySelector("nav [aria-current]").focus(),
    () => complain("token-error", "That did not open the page. Use the address from the server's latest start."),
  );
});
addEventListener("hashchange", () => $("token-form").hidden && show());
start();
