const loadSimulation = loader("sim-result", "sim-error");
const SIMULATOR_INPUTS = ["rows", "fpp", "filled", "value"];
const simulation = { inserted: [], after: 0 };

function showSimulator(fields) {
  SIMULATOR_INPUTS.forEach((name) => ($(`sim-${name}`).value = fields.get(name) ?? $(`sim-${name}`).defaultValue));
  simulation.inserted = fields.getAll("inserted");
  simulate();
}

function rememberSimulation() {
  const changed = ({ value, defaultValue }) => (value === defaultValue ? null : value);
  const inputs = SIMULATOR_INPUTS.map((name) => [name, changed($(`sim-${name}`))]);
  amend({ ...Object.fromEntries(inputs), inserted: simulation.inserted });
}

/** Brings the verdict of one structure into view, if the user has asked for one. */
function simulate(action = {}, answering = null) {
  if (!$("size-form").reportValidity()) return;
  const rows = $("sim-rows").valueAsNumber;
  const filled = Math.round((rows * $("sim-filled").valueAsNumber) / 100);
  const fields = { rows, filled, fpp: $("sim-fpp").valueAsNumber, value: $("sim-value").value };
  const inserted = [...simulation.inserted];
  if (action.insert && !inserted.includes(fields.value)) simulation.inserted.push(fields.value);
  $("sim-filled-text").textContent = filled === 0 ? "none" : `key-1 to key-${filled}`;
  $("sim-filled").ariaValueText = counted(filled, "key");
  rememberSimulation();
  loadSimulation(
    () => api("simulate", { ...fields, inserted, ...action }),
    (answer) => {
      if (answer.after) {
        simulation.after = answer.after;
        $("sim-value").value = answer.value;
        rememberSimulation();
      }
      drawInserted();
      drawFilter(answer, action.insert);
      drawIndex(answer, action.insert);
      if (answering) reveal($(`${answering}-verdict`));
    },
  );
}

function drawInserted() {
  const probe = (value) => {
    $("sim-value").value = value;
    simulate({}, "filter");
  };
  fill("sim-inserted", simulation.inserted.map((value) => button("button.chip", () => probe(value), value || "(empty)")));
}

function drawFigures(id, structure, { keys, trials }) {
  fill(
    id,
    figure("Size", bytes(structure.bytes)),
    figure("Bits per key", keys === 0 ? "–" : rounded((8 * structure.bytes) / keys), `for ${counted(keys, "key")}`),
    figure("Predicted rate", percent(structure.predicted), "of false positives"),
    figure("Measured rate", percent(structure.measured), `in ${count(trials)} tries`),
  );
}

function drawVerdict(id, answer, maybe, inserted, words) {
  const [kind, title, rest] = inserted
    ? ["present", "Inserted.", words.inserted]
    : !maybe
      ? ["absent", "Certainly absent.", words.absent]
      : answer.present
        ? ["present", "Maybe present,", `and it is. ${words.maybe}`]
        : ["wrong", "False positive.", `It was never inserted. ${words.maybe}`];
  $(id).className = `verdict ${kind}`;
  fill(id, el("code", answer.value), el("b", title), ` ${rest}`);
}

function drawFilter(answer, inserted) {
  const { filter } = answer;
  drawFigures("filter-figures", filter, answer);
  drawVerdict("filter-verdict", answer, filter.maybe, inserted, {
    inserted: `That set ${counted(filter.words.filter((word) => word.new).length, "new bit")}.`,
    absent: `Only ${filter.words.filter((word) => word.set).length} of its 8 bits are set.`,
    maybe: "All 8 bits are set.",
  });
  fill("filter-hash", "XXH64 =", el("code", filter.hash.slice(0, 8)), el("code.picked", filter.hash.slice(8)));
  $("filter-block-title").textContent =
    `2. The high half picks block ${count(filter.block)} of ${count(filter.blocks)}; ${percent(filter.fill)} of all bits are set`;
  fill("filter-blocks", filter.cells.map((share, position) => {
    const cell = el(position === filter.cell ? "i.kept" : "i");
    cell.style.setProperty("--fill", `${70 * share}%`);
    return cell;
  }));
  fill("filter-words", filter.words.map(wordRow));
}

/** A word is spelled from its highest bit. */
function wordRow(word, position) {
  const asked = word.new ? "fresh" : word.set ? "kept" : "missing";
  const bits = [...word.bits].map((digit, place) => el(`i.${31 - place === word.bit ? asked : digit === "1" ? "one" : "clear"}`));
  return el("div.word", el("span", position), bits, el("span", `bit ${word.bit}`));
}

function drawIndex(answer, inserted) {
  const { index } = answer;
  const zones = `zone ${index.zones_named.join(" and ")}`;
  drawFigures("index-figures", index, answer);
  drawVerdict("index-verdict", answer, index.maybe, inserted, {
    inserted: `Its fingerprint is now in the list, with ${zones}.`,
    absent: "Its fingerprint is not in the list.",
    maybe: `The list names ${zones}.`,
  });
  fill("index-hash", "XXH3 =", el("code", index.hash), `its top ${index.fingerprint_bits} bits are`, el("code.picked", index.fingerprint));
  const row = (spec, ...cells) => el(spec, cells.map((cell) => el("td", cell)));
  const rows = index.nearby.map((entry) => row(entry.match ? "tr.match" : "tr", entry.fingerprint, `+${entry.gap}`, entry.zone));
  if (!index.maybe) rows.splice(index.position, 0, row("tr.miss", index.fingerprint, "not stored", ""));
  fill("index-postings", table(["Fingerprint", "Stored as a gap", "Zone"], rows));
  $("index-zones-title").textContent = `3. Read ${index.zones_named.length} of ${index.zones} zones, where a filter would have to read them all`;
  fill("index-zones", Array.from({ length: index.zones }, (_, zone) => el(index.zones_named.includes(zone) ? "i.kept" : "i", zone)));
}

fill(
  "bit-legend",
  legendEntry("one", "set"),
  legendEntry("kept", "asked for, and set"),
  legendEntry("missing", "asked for, but clear"),
  legendEntry("fresh", "just set"),
);
onSubmit("size-form", () => simulate());
onSubmit("value-form", () => simulate({}, "filter"));
$("size-form").onchange = () => simulate();
$("sim-insert").onclick = () => simulate({ insert: true }, "filter");
for (const structure of ["filter", "index"]) {
  $(`${structure}-false`).onclick = () => simulate({ false_positive: structure, after: simulation.after }, structure);
}
$("sim-reset").onclick = () => {
  Object.assign(simulation, { inserted: [], after: 0 });
  $("size-form").reset();
  $("value-form").reset();
  simulate();
};
