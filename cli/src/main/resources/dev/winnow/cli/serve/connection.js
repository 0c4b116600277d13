// The token is kept in local storage, which belongs to one port. A cookie would go to every server on this machine.

let token = new URLSearchParams(location.search).get("token") ?? storage()?.getItem("token");
history.replaceState(null, "", location.pathname + location.hash);

/** A browser that blocks storage asks for the token after each reload. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

async function request(endpoint, fields, signal) {
  const response = await fetch(`/api/${endpoint}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${encodeURIComponent(token)}`, "Content-Type": "application/json" },
    body: JSON.stringify(fields),
    signal,
  }).catch(unreachable);
  if (response.status === 401) lock(true);
  if (!response.ok) throw new Error(withoutOptions((await response.json().catch(unreachable)).error));
  return response;
}

const api = async (endpoint, fields = {}) => (await request(endpoint, fields)).json().catch(unreachable);

/** The last remedy may be an option of the server, which is nothing that the page's reader can type. */
const withoutOptions = (message) => message.replace(/ Or [^.]* --[a-z-]+\.$/, "");

function unreachable() {
  throw new Error("Winnow's server does not answer. If it has stopped, start it again and open the address that it prints.");
}

function lock(locked) {
  $("token-form").hidden = !locked;
  document.querySelectorAll("[data-needs-token]").forEach((element) => (element.hidden = locked));
  if (locked) $("token").focus();
}

/** Gives the names of the tables. Only a token that works is kept, so that an old link does not replace a good one. */
async function connect() {
  const { tables } = await api("tables");
  storage()?.setItem("token", token);
  lock(false);
  return tables;
}

/** Takes the printed address, or just its token. */
function offerToken(text) {
  token = /token=([\w-]+)/.exec(text)?.[1] ?? text.trim();
}
