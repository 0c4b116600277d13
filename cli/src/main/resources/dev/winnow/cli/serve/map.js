const MAP_KEYS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -10, ArrowDown: 10, Home: -Infinity, End: Infinity };

function drawStages(plan, shown) {
  const stages = plan.stages.map((stage, position) => {
    const choose = () => {
      amend({ stage: stage.name });
      drawStages(plan, position);
    };
    const left = `${counted(stage.files, "file")} · ${counted(stage.zones, "zone")}`;
    const row = button("button.stage", choose, pair(stage.name, left), meter(stage.rows / plan.rows));
    row.ariaPressed = String(position === shown);
    return row;
  });
  fill("stages", stages);
  drawMap(plan, shown);
}

/** A cell is the position of the last stage that keeps it, so the stage after that one skips it. */
function drawMap({ tiles, stages }, shown) {
  const fate = (cell) => (cell >= shown ? "kept" : `skipped by ${stages[cell + 1].name}`);
  const kind = (cell) => (cell >= shown ? "kept" : `by-${cell + 1}`);
  const drawn = tiles.map((tile) => el("span.tile", tile.cells.map((cell) => el(`i.${kind(cell)}`))));
  explore(drawn, (position) => {
    const { path, files, rows, cells } = tiles[position];
    const file = `${path} is ${fate(Math.max(...cells))}.`;
    return files > 1 ? `${file} It is one of the ${count(files)} files in this cell.` : `${file} It has ${counted(rows, "row")}.`;
  });
  const cells = tiles.flatMap((tile) => tile.cells);
  sizeCells(cells.length, tiles.length, cells.filter((cell) => cell >= shown).length);
  fill("map", drawn);
  const kinds = new Map([...new Set(cells)].sort().map((cell) => [kind(cell), fate(cell)]));
  fill("legend", [...kinds].map(([name, words]) => legendEntry(name, words)));
  $("map").ariaLabel = `Map: ${count(stages[shown].files)} of ${counted(stages[0].files, "file")} kept after ${stages[shown].name}`;
  $("map-scale").textContent = scaleOf(tiles, cells.length, stages[0].zones);
  $("map-detail").textContent = `This is the state after the stage “${stages[shown].name}”. Point at a file, or use the arrow keys, to see its name.`;
}

/** Describes the tile that the pointer or the arrow keys have reached. */
function explore(tiles, describe) {
  let current = -1;
  const choose = (position) => {
    tiles[current]?.classList.remove("current");
    current = Math.max(0, Math.min(tiles.length - 1, position));
    tiles[current].classList.add("current");
    $("map-detail").textContent = describe(current);
  };
  tiles.forEach((tile, position) => (tile.onpointerenter = () => choose(position)));
  $("map").onkeydown = (event) => {
    if (event.key in MAP_KEYS && !event.altKey && !event.metaKey && tiles.length > 0) {
      event.preventDefault();
      choose(current + MAP_KEYS[event.key]);
    }
  };
}

function drawKeptFiles({ kept_files: paths, files_read: files }) {
  $("kept-card").hidden = files === 0;
  $("kept-count").textContent = paths.length < files ? `the first ${count(paths.length)} of ${count(files)}` : count(files);
  fill("kept-files", el("ul", paths.map((path) => el("li", path))));
}

function scaleOf(tiles, cells, zones) {
  if (tiles[0]?.files > 1) return `each cell is ${count(tiles[0].files)} files`;
  if (cells === tiles.length) return "each cell is a file";
  return `each group is a file, and each cell is ${cells >= 0.8 * zones ? "a zone" : "several zones"}`;
}

/** The map takes about the same area whatever the table's size. A few small cells that are kept get a halo. */
function sizeCells(cells, tiles, kept) {
  const area = Math.min(innerWidth - 50, 720) * (innerWidth < 640 ? 260 : 170);
  const side = Math.max(4, Math.min(44, Math.floor(0.86 * Math.sqrt(area / cells))));
  const narrow = cells > tiles ? 0.7 : 1;
  const style = $("map").style;
  style.setProperty("--cell-width", `${Math.max(2, Math.floor(side * narrow))}px`);
  style.setProperty("--cell-height", `${Math.floor(side / narrow)}px`);
  style.setProperty("--gap", `${Math.max(2, Math.round(side / (cells > tiles ? 3 : 6)))}px`);
  style.setProperty("--halo", side < 14 && kept < 50 ? "2px" : "0");
}
