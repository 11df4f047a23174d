// Building the page, and saving files from it. Names are only ever set as text.
const find = (id) => document.getElementById(id);
const count = (number, noun) => number.toLocaleString("en") + (noun ? ` ${noun}${number === 1 ? "" : "s"}` : "");
const twoPlaces = (share) => (Math.floor(share * 100 + 1e-9) / 100).toFixed(2);  // so that only certainty reads 1.00
const range = (length, start = 0) => Array.from({ length }, (_, k) => start + k);
const distinct = (values) => [...new Set(values)];

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function addButton(parent, text, action) {
  return Object.assign(add(parent, "button", text), { type: "button", onclick: action });
}

// `fill` puts each item into the parent, with `separator` between them.
function addEach(parent, items, fill, separator = ", ") {
  items.forEach((item, k) => {
    if (k) parent.append(separator);
    fill(item);
  });
}

function addTable(parent, titles, className = "rows") {
  const table = add(add(parent, "div", "", "scroll"), "table", "", className), heading = table.createTHead().insertRow();
  for (const title of titles) add(heading, "th", title).scope = "col";
  table.createTBody();
  return table;
}

// A button that is switched off while it has the focus would lose the keyboard's place.
function setPaging(previous, next, page, pages) {
  const focused = document.activeElement;
  [previous.disabled, next.disabled] = [page === 0, page + 1 >= pages];
  if (focused === previous && previous.disabled) next.focus();
  if (focused === next && next.disabled) previous.focus();
}

function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function offerSvg(figure, name) {
  const content = () => new XMLSerializer().serializeToString(figure.querySelector("svg"));
  addButton(figure, "Download SVG", () => save(`${name}.svg`, "image/svg+xml", content()));
}

// As in ppialign's own tables, a list can be split again, and a spreadsheet must not run a name as a formula.
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
const joinList = (items) => items.map((item) => (/[,"\r\n]/.test(item) ? quoted(item) : item)).join(",");

function tsvCell(value) {
  if (Array.isArray(value)) return tsvCell(joinList(value));
  if (typeof value !== "string") return value ?? "";
  const text = /^[\s']*[=+\-@]/.test(value) ? `'${value}` : value;
  return /^[\s"#]|[\t\r\n]|\s$/.test(text) ? quoted(text) : text;
}
const tsv = (rows) => rows.map((row) => row.map(tsvCell).join("\t") + "\n").join("");

for (const figure of document.querySelectorAll(".plot")) offerSvg(figure, figure.dataset.name);
