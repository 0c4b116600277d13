// The scripts are joined into one module. Text from a table or a user reaches the page only through el(), as text.

const $ = (id) => document.getElementById(id);

/** An element, from "tag.class.class" and its children. */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat());
  return element;
}

/** If one of the old children had the focus, the new one in its place gets it. */
function fill(id, ...children) {
  const focused = [...$(id).children].indexOf(document.activeElement);
  $(id).replaceChildren(...children.flat());
  $(id).children[focused]?.focus();
}

const reveal = (element) => element.scrollIntoView({ block: "nearest" });

/** Shows an error, or with no message takes it away. */
function complain(id, message) {
  $(id).hidden = !message;
  $(id).textContent = message || "";
  reveal($(id));
}

/** Makes a function that fetches and draws. Only the latest call draws, in whichever order the answers come. */
function loader(areaId, errorId) {
  let latest = 0;
  return async (fetchAnswer, draw, onFailure = () => {}) => {
    const turn = ++latest;
    $(areaId).ariaBusy = "true";
    const outcome = await fetchAnswer().then((answer) => ({ answer }), (error) => ({ error }));
    if (turn !== latest) return;
    $(areaId).ariaBusy = "false";
    complain(errorId, outcome.error?.message);
    if (outcome.error) onFailure();
    else draw(outcome.answer);
  };
}

function onSubmit(id, action) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

function button(spec, action, ...children) {
  return Object.assign(el(spec, ...children), { type: "button", onclick: action });
}

const count = (number) => number.toLocaleString("en-US");
const counted = (number, noun, plural = `${noun}s`) => `${count(number)} ${number === 1 ? noun : plural}`;
const rounded = (number, digits = 3) => number.toLocaleString("en-US", { maximumSignificantDigits: digits });
const moment = (time) => new Date(time).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "long" });

/** A tiny share would be a long row of zeros, so it is given as "1 in 2 million". */
function percent(share) {
  if (share === 0 || share >= 1e-5) return `${rounded(100 * share)}%`;
  if (share < 1e-12) return "under 1 in a trillion";
  return `1 in ${(1 / share).toLocaleString("en-US", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 2 })}`;
}

function bytes(size) {
  const units = ["B", "kB", "MB", "GB", "TB", "PB"];
  let unit = 0;
  for (; size >= 999.5 && unit < units.length - 1; unit++) size /= 1000;
  return `${rounded(size)} ${units[unit]}`;
}

const figure = (label, value, note = "") => el("div.figure", label, el("b", value), note);
const pair = (left, right) => el("span.pair", el("span", left), el("span", right));
const legendEntry = (kind, words) => el("span", el(`i.${kind}`), words);

/** A share above zero always shows. */
function meter(share) {
  const bar = el("i");
  bar.style.width = share > 0 ? `max(4px, ${100 * share}%)` : "0";
  return el("span.meter", bar);
}

/** On a phone, each cell has its heading beside it. */
function headed(heading, cell) {
  cell.dataset.heading = heading;
  return cell;
}

/** Only a table with a log, such as Iceberg's or Delta's, has a version. */
function drawVersion(id, version) {
  fill(id, version ? [el("b", `${version.kind} ${version.id}`), `, committed ${moment(version.committed)}`] : []);
}

function table(headings, rows) {
  return el("table", el("thead", el("tr", headings.map((heading) => el("th", heading)))), el("tbody", rows));
}
