// A table to search, filter, sort and download. Only one page of it is in the document at a time.
//
// name     prefixes its choices in the address and the ids of its parts; the main table has none
// rows     gives the rows from the search's result and a filter's value. Each has its `proteins`.
// fields   the columns: { title, value(row), fill(cell, row, value), kind, direction, hint(value) }
// filters  { name, label, passes(row, value) }, with `options` to choose from or the `limits` of a number
// texts    what else a row is searched by
// file     { name, header, lines(row) }
const PAGE = 20;
const collator = new Intl.Collator("en", { numeric: true });

function addListing(parent, table) {
  const { name = "", hint, noun, pageSize = PAGE, texts = () => [], notes = () => [] } = table;
  const fields = table.fields.filter(Boolean), filters = (table.filters || []).filter(Boolean);
  const key = (choice) => (name ? `${name}-${choice}` : choice), chosen = (choice) => state[key(choice)] || "";
  const named = (element, choice) => Object.assign(element, { id: key(choice) });
  const choices = ["search", ...filters.map((filter) => filter.name)], firstPage = { [key("page")]: "" };
  const cleared = Object.fromEntries([...choices, "page"].map((choice) => [key(choice), ""]));
  let selected = [], shown = [];

  const controls = add(parent, "div", "", "controls");
  const box = hint && Object.assign(named(add(controls, "input", "", "grow"), "search"), { type: "search", placeholder: hint, ariaLabel: hint });
  if (box) bind(box, key("search"), firstPage);
  for (const filter of filters) bind(named(addFilter(controls, filter), filter.name), key(filter.name), firstPage);
  const clear = box && named(addButton(controls, "Clear filters", () => { change(cleared); box.focus(); }), "clear");
  const notice = Object.assign(named(add(parent, "p", "", "notice"), "notice"), { ariaLive: "polite" });
  const grid = named(addTable(parent, []), "table"), footer = add(parent, "div", "", "controls");
  const status = Object.assign(named(add(footer, "span", "", "grow"), "count"), { ariaLive: "polite" });
  const lastPage = () => Math.max(Math.ceil(selected.length / pageSize) - 1, 0);
  const page = () => Math.min(Math.max(parseInt(chosen("page")) - 1 || 0, 0), lastPage());
  const [previous, next] = [["Previous", 0], ["Next", 2]].map(([text, step]) => (
    named(addButton(footer, text, () => change({ [key("page")]: String(page() + step) })), text.toLowerCase())
  ));
  const download = named(addButton(footer, "Download TSV", () => {
    save(table.file.name, "text/tab-separated-values", tsv([table.file.header, ...selected.flatMap(table.file.lines)]));
  }), "download");

  // The choice `sort` is a column's number from 1, and negative for a falling order.
  fields.forEach((field, k) => addButton(add(grid.tHead.rows[0], "th", "", field.kind), field.title, () => {
    const current = Number(chosen("sort"));
    change({ [key("sort")]: String(Math.abs(current) === k + 1 ? -current : (field.direction || 1) * (k + 1)), ...firstPage });
  }));

  function select() {
    const found = chosen("search").trim() ? search(chosen("search")) : null, sort = Number(chosen("sort"));
    const rankOf = (row) => {
      const rank = Math.min(...row.proteins.map((protein) => found.ranks.get(protein) ?? Infinity));
      return rank === Infinity && texts(row).some(found.matches) ? Number.MAX_SAFE_INTEGER : rank;
    };
    const pool = table.rows(found, chosen), ranks = found && new Map(pool.map((row) => [row, rankOf(row)]));
    const tests = filters.filter((filter) => chosen(filter.name)).map(({ name: choice, label, passes }) => (
      [`the filter “${label} ${chosen(choice)}”`, (row) => passes(row, chosen(choice))]
    ));
    if (found) tests.unshift(["the search", (row) => ranks.get(row) < Infinity]);
    const passing = (own) => pool.filter((row) => own.every(([, passes]) => passes(row)));
    selected = passing(tests);
    if (fields[Math.abs(sort) - 1]) selected = sorted(selected, fields[Math.abs(sort) - 1].value, Math.sign(sort));
    else if (found) selected.sort((one, other) => ranks.get(one) - ranks.get(other));
    [...grid.tHead.rows[0].cells].forEach((heading, k) => {
      heading.ariaSort = Math.abs(sort) !== k + 1 ? null : sort > 0 ? "ascending" : "descending";
    });
    notice.replaceChildren();
    if (!selected.length && tests.length) add(notice, "span", whyEmpty(tests, passing));
    for (const note of notes(found, selected)) add(notice, "span", note);
    if (found?.names.length) addLink(notice, "Compare this list across the species", listAddress(found.names));
    if (clear) clear.disabled = !choices.some(chosen);
  }

  function fillPage() {
    const start = page() * pageSize;
    shown = selected.slice(start, start + pageSize);
    grid.tBodies[0].replaceChildren();
    shown.forEach((row, k) => {
      const line = addRow(grid, fields, row);
      line.querySelectorAll("a").forEach((link, place) => named(link, `row${k}-${place}`));  // for Back to return to
    });
    status.textContent = shown.length ? `${noun} ${count(start + 1)} to ${count(start + shown.length)} of ${count(selected.length)}` : "No rows";
    download.disabled = !selected.length;
    previous.hidden = next.hidden = !lastPage();
    setPaging(previous, next, page(), lastPage() + 1);
    table.onPage?.(shown);
  }

  const selecting = [...[...choices, "sort"].map(key), ...(table.dependsOn || [])];
  watch(selecting, select);
  watch([...selecting, key("page")], fillPage);
  copyWholeRows(grid, fields, () => shown);
  return (changes) => ({ ...cleared, ...Object.fromEntries(Object.entries(changes).map(([choice, value]) => [key(choice), value])) });
}

function addFilter(parent, { label, options, limits }) {
  const input = add(add(parent, "label", `${label} `), options ? "select" : "input");
  if (!options) return Object.assign(input, { type: "number", placeholder: "any", ...limits });
  input.append(new Option("any", ""), ...options.map((option) => new Option(option, option)));
  return input;
}

function addRow(grid, fields, row) {
  const line = grid.tBodies[0].insertRow();
  for (const { value, fill, kind, hint } of fields) {
    const cell = add(line, "td", "", kind), own = value(row);
    if (own === undefined) cell.append("–");
    else if (fill) fill(cell, row, own);
    else cell.append(own);
    if (hint && own) cell.title = hint(own) || "";
  }
  return line;
}

// A short table, shown whole.
function addRows(parent, fields, rows) {
  const used = fields.filter(Boolean), grid = addTable(parent, used.map(({ title }) => title));
  used.forEach(({ kind }, k) => { grid.tHead.rows[0].cells[k].className = kind || ""; });
  for (const row of rows) addRow(grid, used, row);
}

// Empty cells come last in either direction.
function sorted(rows, value, direction) {
  const compare = (one, other) => (typeof one === "string" ? collator.compare(one, other) : one - other);
  const keyed = rows.map((row) => [value(row), row]), filled = keyed.filter(([own]) => own !== undefined);
  filled.sort(([one], [other]) => direction * compare(one, other));
  return [...filled, ...keyed.filter(([own]) => own === undefined)].map(([, row]) => row);
}

function whyEmpty(tests, passing) {
  const hopeless = tests.find((test) => !passing([test]).length);
  if (hopeless) return `Nothing matches ${hopeless[0]}.`;
  const without = tests.map((test) => [test[0], passing(tests.filter((other) => other !== test)).length]);
  const remedies = without.filter(([, left]) => left).map(([name, left]) => `Without ${name} there would be ${count(left, "row")}.`);
  return `Nothing matches ${tests.map(([name]) => name).join(" and ")} together. ${remedies.reverse().join(" ")}`;
}

// Whole rows, with the columns that a narrow screen hides. A selection within one cell is copied as usual.
function copyWholeRows(grid, fields, shown) {
  document.addEventListener("copy", (event) => {
    const selection = getSelection(), isSelected = (node) => selection.containsNode(node, true);
    if (!selection.rangeCount || !grid.parentNode.contains(selection.getRangeAt(0).commonAncestorContainer)) return;
    if ([...grid.querySelectorAll("td")].filter(isSelected).length < 2) return;
    const lines = shown().filter((_, k) => isSelected(grid.tBodies[0].rows[k])).map((row) => fields.map(({ value }) => value(row)));
    event.clipboardData.setData("text/plain", tsv([...(isSelected(grid.tHead) ? [fields.map(({ title }) => title)] : []), ...lines]));
    event.preventDefault();
  });
}

// The columns and filters that several tables have.
const namesIn = (proteins) => proteins.map(nameOf).join(", ") || undefined;
const numberField = (title, value) => ({ title, value, fill: (cell, _, number) => cell.append(number >= 1000 ? count(number) : number), kind: "number", direction: -1 });
const atLeast = (label, value) => ({ name: "least", label, limits: { min: 0, max: 1, step: 0.05 }, passes: (row, least) => value(row) >= Number(least) });

// Of a long list the first few stand for all, until the reader asks for the rest.
function addFirst(parent, items, most, fill) {
  addEach(parent, items.slice(0, most), fill);
  if (items.length <= most) return;
  const more = addButton(parent, `+${count(items.length - most)}`, () => {
    more.replaceWith(", ");
    addEach(parent, items.slice(most), fill);
    parent.classList.add("list");
  });
  more.className = "more";
}

function proteinsField(title, proteins, most = 3) {
  const fill = (cell, row) => addFirst(cell, proteins(row), most, (protein) => addProtein(cell, protein));
  return { title, value: (row) => namesIn(proteins(row)), fill, kind: "list" };
}

function shareField(title, value) {
  const fill = (cell, _, share) => {
    Object.assign(cell, { className: "meter", textContent: twoPlaces(share) }).style.setProperty("--share", `${100 * share}%`);
  };
  return { title, value, fill, direction: -1 };
}

function descriptionField(proteins) {
  const value = (row) => proteins(row).map(descriptionOf).find(Boolean);
  return data.descriptions.some(Boolean) && { title: "Description", value, kind: "minor description", hint: String };
}
