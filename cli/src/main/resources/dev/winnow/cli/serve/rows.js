const SHOWN_CHARACTERS = 300;
const CHARACTERS_BEFORE_MATCH = 100;

/** Stops the download that is under way. */
let downloading = null;

function drawRows(query, { columns, rows, truncated, milliseconds, version, unfinished }) {
  const all = counted(rows.length, "matching row");
  $("rows-title").textContent = !truncated ? all : rows.length > 0 ? `The first ${all}` : "Matching rows";
  $("rows-time").textContent = `in ${rounded(milliseconds, 2)} ms`;
  drawVersion("rows-version", version);
  drawUnfinished(unfinished);
  const headings = columns.map((column) => [column.name, el("small", column.type)]);
  const body = rows.map((row) => el("tr", columns.map(({ name }) => headed(name, valueCell(row[name])))));
  const none = truncated ? "The first row is too large to show. Download it instead." : "No row matches.";
  fill("rows", rows.length > 0 ? table(headings, body) : el("p.empty", none));
  scrollToMatch();
  $("download").hidden = rows.length === 0 && !truncated;
  complain("download-error", null);
  $("download-start").onclick = () => (downloading ? downloading.abort() : download(query));
}

function drawUnfinished(files) {
  const others = files.length > 1 ? ` and ${counted(files.length - 1, "other file")}` : "";
  $("rows-unfinished").hidden = files.length === 0;
  $("rows-unfinished").textContent = `Rows may be missing. The search left out ${files[0]}${others}, which no writer has finished.`;
}

/** In a wide table, the column that was searched may be out of sight. */
function scrollToMatch() {
  $("rows").scrollTo(0, 0);
  const cell = $("rows").querySelector("td:has(mark)");
  if (cell) $("rows").scrollLeft = cell.getBoundingClientRect().right - $("rows").getBoundingClientRect().right;
}

/** A value comes in pieces, of which every second one is a match. A long one shows the part around its first match. */
function valueCell(pieces) {
  if (pieces === null) return el("td.null", "NULL");
  const length = pieces.join("").length;
  if (length <= SHOWN_CHARACTERS) return el("td", valueText(pieces, 0, length));
  const start = pieces.length > 1 ? Math.max(0, pieces[0].length - CHARACTERS_BEFORE_MATCH) : 0;
  const excerpt = valueText(pieces, start, start + SHOWN_CHARACTERS);
  if (start > 0) excerpt.prepend("…");
  if (start + SHOWN_CHARACTERS < length) excerpt.append("…");
  const toggle = button("button.more", () => {
    const opening = excerpt.isConnected;
    cell.firstChild.replaceWith(opening ? valueText(pieces, 0, length) : excerpt);
    toggle.textContent = opening ? "Show less" : "Show all";
  }, "Show all");
  const cell = el("td", excerpt, toggle);
  return cell;
}

function valueText(pieces, start, end) {
  const text = el("div.value");
  let at = 0;
  pieces.forEach((piece, position) => {
    const part = piece.slice(Math.max(0, start - at), Math.max(0, end - at));
    if (part !== "") text.append(position % 2 === 1 ? el("mark", part) : part);
    at += piece.length;
  });
  return text;
}

/** The file is saved only once all of it has come, so that a failure leaves no half of one. */
async function download(query) {
  const format = $("download-format").value;
  downloading = new AbortController();
  $("download-start").textContent = "Stop";
  complain("download-error", null);
  try {
    const response = await request("download", { ...query, format, log: false }, downloading.signal);
    const link = Object.assign(el("a"), { href: URL.createObjectURL(await receive(response)), download: `${query.table}.${format}` });
    link.click();
    URL.revokeObjectURL(link.href);
  } catch (error) {
    complain("download-error", !downloading.signal.aborted && error.message);
  }
  downloading = null;
  $("download-start").textContent = "Download";
}

function receive(response) {
  let size = 0;
  const counter = new TransformStream({
    transform(piece, stream) {
      size += piece.length;
      $("download-start").textContent = `Stop (${bytes(size)})`;
      stream.enqueue(piece);
    },
  });
  return new Response(response.body.pipeThrough(counter), { headers: response.headers }).blob().catch(() => {
    throw new Error("The download broke off, so nothing was saved. Try again, or ask for fewer rows.");
  });
}
