// The main table. Two species have a row for each pair, and more have one for each group or protein.
const evidenceField = data.hasAlignment && { title: "Evidence", value: (pair) => pair.evidence || undefined, hint: (value) => EVIDENCE[value] };
const hasScores = data.levels.score.some(Boolean);
const scoreField = hasScores && numberField(data.scoreName, (pair) => pair.score || undefined);
const countConserved = (pair) => pair.ends && (pair.conserved ??= conservedPartners(pair).length);
const conservedField = species.every((own) => own.interactions) && numberField("Conserved", countConserved);
const confidenceField = data.hasConfidence && shareField("Confidence", (row) => (isHitOnly(row) ? undefined : row.confidence));

// A row is in a module that has two of its proteins, or its only one.
function modulesOfRow(row) {
  const held = isFiller(row) ? [] : row.proteins.flatMap(modulesOf);
  return (row.modules ??= distinct(row.proteins.length === 1 ? held : held.filter((module, k) => held.indexOf(module) < k)));
}

const moduleField = modules.length && {
  title: "Module", value: (row) => modulesOfRow(row)[0]?.rank, kind: "number", hint: (rank) => modules[rank - 1].name,
  fill: (cell, row) => addEach(cell, modulesOfRow(row), ({ rank }) => addLink(cell, rank, { module: rank })),
};

function pairTable() {
  const pairs = range(pairEnds[0].length).map(pairAt).filter((pair) => !isHitOnly(pair));
  for (const pair of pairs) pair.proteins = pair.ends;
  pairs.sort((one, other) => other.confidence - one.confidence || countConserved(other) - countConserved(one));
  const paired = new Set(pairs.flatMap(({ ends }) => ends));
  const every = [...pairs, ...PROTEINS.filter((protein) => !paired.has(protein)).map((protein) => ({ proteins: [protein], evidence: "unpaired" }))];
  const kinds = Object.keys(EVIDENCE).filter((kind) => every.some((row) => row.evidence === kind));
  if (data.hasAlignment) find("about-evidence").textContent = kinds.map((kind) => `“${kind}”: ${EVIDENCE[kind]}.`).join(" ") || "This table does not state any.";
  const textOf = (text, row, side) => ofSpecies(row.proteins, side).map(text)[0];
  const fieldsOf = (side) => [
    {
      title: titleOf(side), value: (row) => textOf(nameOf, row, side),
      fill: (cell, row) => (row.ends ? addProtein(cell, row.ends[side], pairAddress(row)) : addProtein(cell, row.proteins[0])),
    },
    species[side].hasLabels && { title: "Id", value: (row) => textOf(idOf, row, side), kind: "minor" },
  ];
  const bothSides = (text, row) => SPECIES.map((side) => textOf(text, row, side));
  return {
    usual: data.hasAlignment ? pairs.filter((pair) => pair.aligned) : pairs,
    every,
    fields: [
      ...SPECIES.flatMap(fieldsOf), confidenceField, evidenceField, scoreField, conservedField, moduleField,
      data.levels.truth.some(Boolean) && { title: "Truth", value: (row) => row.truth || undefined, kind: "minor" },
    ],
    filter: evidenceField && { name: "evidence", label: "Evidence", options: kinds, passes: (row, kind) => row.evidence === kind },
    file: {
      name: "pairs.tsv",
      header: "protein1 protein2 confidence evidence bit_score conserved_interactions name1 name2 module module_name truth".split(" "),
      lines: (row) => [[
        ...bothSides(idOf, row), data.hasConfidence ? row.confidence : "", row.evidence, row.score || "", countConserved(row),
        ...bothSides(labelOf, row), modulesOfRow(row)[0]?.rank, modulesOfRow(row)[0]?.name, row.truth,
      ]],
    },
  };
}

// A protein that is in no group stands with its likely counterparts, in a row that only its own names find.
function groupTable() {
  const lone = PROTEINS.filter((protein) => !groupsOf(protein).length).map((protein) => ({ proteins: [protein] }));
  const membersOf = (row) => (row.name ? row.proteins : [...row.proteins, ...likelyOf(row.proteins[0])]);
  const spreadOf = (row) => new Set(membersOf(row).map((protein) => speciesOf[protein])).size;
  const confidenceOf = (row, protein) => (
    row.name ? row.confidences?.[row.proteins.indexOf(protein)] : pairBetween(row.proteins[0], protein)?.confidence
  );
  const members = SPECIES.map((position) => proteinsField(titleOf(position), (row) => ofSpecies(membersOf(row), position)));
  const facts = [data.groups && confidenceField, moduleField, numberField("Species", spreadOf)];
  return {
    usual: data.groups || lone.filter((row) => speciesOf[row.proteins[0]] === 0 && spreadOf(row) > 1),
    every: [...(data.groups || []), ...lone],
    fields: [
      data.groups && {
        title: "Group", value: (row) => row.name ?? "in no group",
        fill: (cell, row, text) => (row.name ? addLink(cell, text, { protein: proteinAddress(row.proteins[0]) }) : add(cell, "small", text)),
      },
      ...(document.body.matches(".many") ? [...facts, ...members] : [...members, ...facts]),  // a wide table is cut at its right
    ],
    filter: { name: "spread", label: "Species from", limits: { min: 1, max: species.length }, passes: (row, least) => spreadOf(row) >= Number(least) },
    file: {
      name: "groups.tsv",
      header: [data.groups ? "group" : "counterpart_of", "network", "protein", "confidence", "name", "species_in_group"],
      lines: (row) => membersOf(row).map((protein) => [
        data.groups ? row.name : idOf(row.proteins[0]), titleOf(speciesOf[protein]), idOf(protein), confidenceOf(row, protein), labelOf(protein), spreadOf(row),
      ]),
    },
  };
}

// A list gets a verdict for each name, and so does a single name whose case is not the usual one.
function searchNotes(found, selected) {
  const query = (state.search || "").trim(), shown = new Set(selected.flatMap((row) => row.proteins));
  if (!found?.names.length) return proteinsNamed(query).length && verdictOfName(query) !== "found" ? verdictNotes([query]) : [];
  const hidden = found.names.filter((name) => proteinsNamed(name).length && !proteinsNamed(name).some((protein) => shown.has(protein)));
  return [...verdictNotes(found.names), ...(hidden.length ? [`Hidden by the filters: ${listed(hidden)}`] : [])];
}

const mainTable = data.listsPairs ? pairTable() : groupTable();
const proteinChoices = addListing(find("protein-listing"), {
  hint: "Name, id, description, term, or a list",
  noun: "Rows",
  rows: (found, chosen) => (found || ["evidence", "spread", "in-module"].some(chosen) ? mainTable.every : mainTable.usual),
  fields: [...mainTable.fields, descriptionField((row) => row.proteins)],
  filters: [
    mainTable.fields.includes(confidenceField) && confidenceField && atLeast("Confidence from", (row) => row.confidence),
    mainTable.filter,
    modules.length && {
      name: "in-module", label: "Module", limits: { min: 1, max: modules.length },
      passes: (row, rank) => modulesOfRow(row).includes(modules[rank - 1]),
    },
  ],
  texts: (row) => [row.name || "", ...modulesOfRow(row).map((module) => module.name)],
  notes: searchNotes,
  file: mainTable.file,
});
