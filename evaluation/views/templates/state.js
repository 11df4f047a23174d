// Everything that the reader has chosen stands in the address, so Back, a reload and a bookmark all restore it.
// `at` names the part of the page to show, and `protein`, `with` and `module` what is opened over it.
const CLOSED = { protein: "", with: "", module: "" };
const views = [];
let state = {};

const addressOf = (choices) => `#${new URLSearchParams(Object.entries(choices).filter(([, value]) => value))}`;

function readAddress() {
  const text = location.hash.slice(1);
  return text.includes("=") ? Object.fromEntries(new URLSearchParams(text)) : { at: text };
}

// Run `view` at the start, and whenever one of these choices changes.
function watch(names, view) {
  let seen;
  views.push(() => {
    const now = JSON.stringify(names.map((name) => state[name] || ""));
    if (now === seen) return;
    seen = now;
    view();
  });
}

function show(next) {
  state = next;
  for (const view of views) view();
}

function change(changes) {
  show({ ...state, ...changes });
  history.replaceState(history.state, "", addressOf(state));
}

function arrive() {
  if (find("details").open) return find("details-title").focus();
  find(state.at)?.focus({ preventScroll: true });
  find(state.at)?.scrollIntoView();
}

// A change that moves the reader: the focus follows, and Back undoes it.
function jump(changes) {
  history.replaceState({ focus: document.activeElement.id }, "");
  history.pushState(null, "", addressOf({ ...state, ...CLOSED, ...changes }));
  show(readAddress());
  arrive();
}

function follow(link, changes) {
  link.href = addressOf(changes);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;  // the browser opens the address elsewhere
    event.preventDefault();
    jump(changes);
  };
  return link;
}

const addLink = (parent, text, changes) => follow(add(parent, "a", text), changes);

// An input that shows one choice and changes it.
function bind(input, name, alsoChanged = {}) {
  input.autocomplete = "off";
  input.oninput = () => change({ [name]: input.value, ...alsoChanged });
  // An unfinished number such as "0." reads as another value, and must not be overwritten.
  watch([name], () => { if (input.value !== (state[name] || "")) input.value = state[name] || ""; });
}

// A protein's address is its species' number and its id. One that a person types may be any whole name.
const proteinAddress = (protein) => `${speciesOf[protein] + 1}:${idOf(protein)}`;
const pairAddress = ({ ends }) => ({ protein: proteinAddress(ends[0]), with: proteinAddress(ends[1]) });
const proteinAt = (address) => PROTEINS.find((protein) => proteinAddress(protein) === address) ?? proteinsNamed(address)[0];

function addProtein(parent, protein, changes = { protein: proteinAddress(protein) }) {
  const link = addLink(parent, nameOf(protein), changes);
  link.className = "protein";
  link.style.color = colourOf(speciesOf[protein]);
  return link;
}

const addProteins = (parent, proteins, separator) => addEach(parent, proteins, (protein) => addProtein(parent, protein), separator);

function start() {
  for (const link of document.querySelectorAll("a[href^='#']:not([href*='='])")) follow(link, { at: link.hash.slice(1) });
  addEventListener("popstate", () => {
    show(readAddress());
    if (history.state) find(history.state.focus)?.focus({ preventScroll: true });
    else arrive();
  });
  show(readAddress());
  arrive();
}
