// The address says what the page shows, as in #query?table=events&where=id%3D7. Browsers send no server that part.

function place() {
  const [, view, fields] = /^#?([^?]*)(.*)$/s.exec(location.hash);
  return { view, fields: new URLSearchParams(fields) };
}

/** The present address in some view, with some fields changed. A list repeats its field, and null removes one. */
function address(view, changes = {}) {
  const { fields } = place();
  for (const [name, values] of Object.entries(changes)) {
    fields.delete(name);
    [values ?? []].flat().forEach((value) => fields.append(name, value));
  }
  return `#${view}?${fields}`.replace(/\?$/, "");
}

/** Adds a step that Back undoes. */
function advance(changes) {
  const next = address(place().view, changes);
  if (next !== location.hash) history.pushState(null, "", next);
  linkViews();
}

/** Changes the present step. */
function amend(changes, view = place().view) {
  history.replaceState(null, "", address(view, changes));
  linkViews();
}

function linkViews() {
  document.querySelectorAll("nav a").forEach((link) => (link.href = address(link.dataset.view)));
}
