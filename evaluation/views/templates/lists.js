// A pasted list, such as a pathway: its members and their interactions in each species, and a drawing.
const MOST_DRAWN = 60;
const listAddress = (names, position) => ({
  list: names.join("\n"), "list-species": position === undefined ? "" : titleOf(position), "members-page": "", "links-page": "", at: "list",
});
const listedName = (protein) => (ofSpecies(proteinsNamed(nameOf(protein)), speciesOf[protein]).length > 1 ? idOf(protein) : nameOf(protein));
let members = [];

// Lines with tabs are a table, whose further columns stay beside their gene. In any other text, every word is a name.
function readList(text) {
  const lines = text.split(/\r?\n/).filter((line) => line.trim());
  if (lines.length < 2 || !lines.every((line) => line.includes("\t"))) return splitList(text).map((query) => ({ query, notes: [] }));
  return lines.map((line) => line.split("\t")).map(([query, ...notes]) => ({ query: query.trim(), notes }));
}

// The species that knows most of the names. Their letter case decides a tie, as between ACT1 and act1.
function speciesOfList(entries) {
  const fit = (position) => entries.reduce((sum, { query }) => {
    const own = ofSpecies(proteinsNamed(query), position);
    return sum + (own.length ? entries.length + 1 : 0) + own.some((protein) => namesOf(protein).includes(query));
  }, 0);
  const fits = SPECIES.map(fit);
  return fits.indexOf(Math.max(...fits));
}

// A member's `proteins` are its own and its likely counterparts. Of one protein named twice, the second has none.
function findMembers(entries, home) {
  const seen = new Set();
  return entries.flatMap((entry) => {
    const named = proteinsNamed(entry.query), own = ofSpecies(named, home), exact = own.filter((protein) => namesOf(protein).includes(entry.query));
    if (!own.length) return [{ ...entry, proteins: [], verdict: named.length ? `of ${titleOf(speciesOf[named[0]])}` : "unknown" }];
    return (exact.length ? exact : own).map((protein) => {
      if (seen.has(protein)) return { ...entry, proteins: [], verdict: `${nameOf(protein)} again` };
      seen.add(protein);
      return { ...entry, protein, proteins: [protein, ...likelyOf(protein)], verdict: verdictOf(protein) };
    });
  });
}

// Nothing is called lost: a counterpart that was not found may still be there.
function statusIn({ protein, proteins }, position) {
  if (protein === undefined) return undefined;
  if (position === speciesOf[protein]) return degreeOf(protein) ? count(degreeOf(protein), "partner") : "no interaction data";
  if (!areCompared(speciesOf[protein], position)) return "not compared";
  const own = ofSpecies(proteins, position);
  if (!own.length) return "no counterpart found";
  if (!own.some(degreeOf)) return "present without interaction data";
  return own.length > 1 ? "duplicated" : "conserved";
}

// Its likely counterparts in a species, or else the best of the doubtful ones.
function candidatesIn({ protein }, position) {
  const pairs = pairsOf(protein).filter((pair) => isCounterpart(pair) && speciesOf[otherEnd(pair, protein)] === position && position !== speciesOf[protein]);
  return pairs.filter((pair, k) => pair.confidence >= LIKELY || !k);
}

const bindsEverythingIn = (member, position) => ofSpecies(member.proteins, position).some((protein) => sticky.has(protein));

function memberField(position) {
  const fill = (cell, member, status) => {
    if (position === speciesOf[member.protein]) addProtein(cell, member.protein);
    addEach(cell, candidatesIn(member, position), (pair) => {
      if (pair.confidence < LIKELY) add(cell, "span", "possibly ", "muted");
      addProtein(cell, otherEnd(pair, member.protein), pairAddress(pair));
      if (data.hasConfidence) add(cell, "span", `\u00a0${twoPlaces(pair.confidence)}`, "muted");
    });
    add(cell, "small", status);
    if (bindsEverythingIn(member, position)) add(cell, "small", "binds everything");
    cell.dataset.status = status;
  };
  return { title: titleOf(position), value: (member) => statusIn(member, position), fill, kind: "status list" };
}

function memberCells(member, position) {
  if (member.protein === undefined) return ["", "", "", ""];
  const pairs = candidatesIn(member, position).filter((pair) => pair.confidence >= LIKELY), isHome = position === speciesOf[member.protein];
  const proteins = isHome ? [member.protein] : pairs.map((pair) => otherEnd(pair, member.protein));
  return [isHome ? "listed" : statusIn(member, position), proteins.map(idOf), proteins.map(nameOf), pairs.map((pair) => String(pair.confidence))];
}

find("list-species").append(new Option("the one that fits best", ""), ...species.map(({ title }) => new Option(title, title)));
bind(find("list-species"), "list-species");
bind(find("list-names"), "list", { "members-page": "", "links-page": "" });

const LIST_CHOICES = ["list", "list-species"];
watch(LIST_CHOICES, () => {
  const entries = readList(state.list || ""), chosen = SPECIES.find((position) => titleOf(position) === state["list-species"]);
  const home = chosen ?? speciesOfList(entries);
  members = findMembers(entries, home);
  const known = members.filter((member) => member.proteins.length);
  find("list-results").hidden = !members.length;
  find("list-summary").textContent = `${count(known.length)} of ${count(members.length, "name")} taken as proteins of ${titleOf(home)}.`;
  find("list-drawing").replaceChildren();
  const note = known.length > MOST_DRAWN ? `Only the ${MOST_DRAWN} best connected of its ${count(known.length)} members are drawn` : "";
  const captions = { fileName: "list", title: `${count(known.length, "protein")} of ${titleOf(home)}, and their likely counterparts`, note };
  if (known.length) drawSideBySide(find("list-drawing"), captions, arranged(known, MOST_DRAWN));
});

addListing(find("list-members"), {
  name: "members",
  noun: "Members",
  pageSize: MOST_DRAWN,
  dependsOn: LIST_CHOICES,
  rows: () => members,
  fields: [
    { title: "Name", value: (member) => member.query, fill: (cell, { query, notes }) => cell.append(query, add(cell, "small", notes.join(" · "))) },
    { title: "Verdict", value: (member) => member.verdict, kind: "list" },
    ...SPECIES.map(memberField),
  ],
  file: {
    name: "members.tsv",
    header: ["query", "verdict", "binds_everything_in", ...species.flatMap(({ title }) => ["status", "proteins", "names", "confidence"].map((column) => `${column}_${title}`)), "notes"],
    lines: (member) => [[
      member.query, member.verdict, SPECIES.filter((position) => bindsEverythingIn(member, position)).map(titleOf),
      ...SPECIES.flatMap((position) => memberCells(member, position)), member.notes,
    ]],
  },
});
addListing(find("list-interactions"), {
  ...interactionTable("member_interactions.tsv", directSpread),
  name: "links",
  dependsOn: LIST_CHOICES,
  rows: () => interactionsBetween(members).sort((one, other) => directSpread(other) - directSpread(one)),
});
