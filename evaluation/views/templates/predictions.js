// What the other species suggest: interactions, complexes and terms. Every row is for the species of its first protein.
const predicted = Object.fromEntries(Object.entries(data.predictions).map(([kind, columns]) => [
  kind, columns.proteins.map((_, k) => Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[k]]))),
]));
const targetOf = (row) => titleOf(speciesOf[row.proteins[0]]);
const sourceTitles = (proteins) => proteins.map((protein) => titleOf(speciesOf[protein]));
const probabilityField = shareField("Probability", (row) => row.probability);
const predictionChoices = {};

const predictedInteractionsOf = indexByMember(predicted.interactions || []);

// The most probable prediction that two places interact in one species.
function predictedBetween([one, other], position) {
  const rows = ofSpecies(one.proteins, position).flatMap((protein) => (
    predictedInteractionsOf(protein).filter((row) => row.proteins.some((end) => end !== protein && other.proteins.includes(end)))
  ));
  return Math.max(0, ...rows.map((row) => row.probability));
}

const PREDICTED_BY = {
  interolog: "their counterparts interact",
  complex: "their counterparts share partners, or both are in one predicted complex",
  neighbours: "they share partners in their own network",
};

// Each source is a protein or a pair of another species.
function sourceField(title) {
  const fill = (cell, { sources, sourceCount }) => {
    for (const proteins of sources) {
      const line = add(cell, "div");
      addProteins(line, proteins, " – ");
      add(line, "span", ` ${titleOf(speciesOf[proteins[0]])}`, "muted");
    }
    if (sourceCount > sources.length) add(cell, "small", `and ${count(sourceCount - sources.length)} more`);
  };
  return { title, value: (row) => row.sources.map((proteins) => proteins.map(nameOf).join(" – ")).join("; ") || undefined, fill, kind: "list" };
}

function neighbourField(title, rows) {
  const fill = (cell, row, number) => {
    cell.append(`${count(number)}: `);
    addProteins(cell, row.neighbours);
    if (number > row.neighbours.length) cell.append(", …");
  };
  return rows.some((row) => row.neighbourCount) && { title, value: (row) => row.neighbourCount || undefined, fill, kind: "minor list", direction: -1 };
}

function addPredictionListing(kind, { fields, filters = [], texts = () => [], file, ...table }) {
  const rows = predicted[kind], targets = distinct(rows.map(targetOf)), { cut } = find(`predicted-${kind}`).dataset;
  const choose = (name, label, value) => {
    const options = distinct(rows.flatMap(value)).filter(Boolean);
    return options.length > 1 && { name, label, options, passes: (row, option) => [value(row)].flat().includes(option) };
  };
  const choices = addListing(find(`predicted-${kind}`), {
    ...table,
    name: `new-${kind}`,
    pageSize: 10,
    rows: () => rows,
    texts: (row) => [targetOf(row), ...texts(row)],
    notes: (found) => (found && cut ? [cut] : []),
    fields: [targets.length > 1 && { title: "For", value: targetOf }, ...fields],
    filters: [choose("species", "For", targetOf), atLeast("Probability from", (row) => row.probability), ...filters.map((filter) => choose(...filter))],
    file: {
      name: `predicted_${kind}.tsv`,
      header: [...file.header.split(" "), "network"],
      lines: (row) => file.lines(row).map((line) => [...line, targetOf(row)]),
    },
  });
  predictionChoices[kind] = (search) => ({ ...choices({ search }), at: `predicted-${kind}` });
}

const sourceCells = ({ sources }, ...sides) => [sourceTitles(sources.map(([first]) => first)), ...sides.map((side) => sources.map((own) => idOf(own[side])))];
const termTitle = (row) => row.termName || row.term;

if (predicted.interactions) {
  addPredictionListing("interactions", {
    hint: "A protein, a description, or a list",
    noun: "Interactions",
    fields: [
      ...["Protein", "Partner"].map((title, side) => proteinsField(title, (row) => [row.proteins[side]])),
      probabilityField,
      { title: "Evidence", value: (row) => row.evidence, hint: (kind) => PREDICTED_BY[kind], kind: "minor" },
      sourceField("Counterparts"), neighbourField("Shared partners", predicted.interactions), descriptionField((row) => row.proteins),
    ],
    filters: [["evidence", "Evidence", (row) => row.evidence]],
    file: {
      header: "protein_a protein_b probability name_a name_b evidence source_species source_a source_b shared_neighbours",
      lines: (row) => [[...row.proteins.map(idOf), row.probability, ...row.proteins.map(labelOf), row.evidence, ...sourceCells(row, 0, 1), row.neighbourCount]],
    },
  });
}

if (predicted.complexes) {
  const compare = (cell, row) => addLink(cell, row.module, listAddress(row.proteins.map(listedName), speciesOf[row.proteins[0]]));
  // A subunit is "species:name", and a run of one species needs it only once.
  const lacking = (cell, row) => {
    const prefixes = row.lacking.map((subunit) => `${SPECIES.map(titleOf).find((title) => subunit.startsWith(`${title}:`))}:`);
    const texts = row.lacking.map((subunit, k) => (prefixes[k] === prefixes[k - 1] ? "" : `${prefixes[k]} `) + subunit.slice(prefixes[k].length));
    addFirst(cell, texts, 8, (text) => cell.append(text));
  };
  addPredictionListing("complexes", {
    hint: "A complex's name, or any member",
    noun: "Complexes",
    texts: (row) => [row.name],
    fields: [
      { title: "Complex", value: (row) => row.module, fill: compare, hint: () => "Compare its members across the species" },
      { title: "Name", value: (row) => row.name || undefined, kind: "list" },
      proteinsField("Members", (row) => row.proteins, 10), probabilityField,
      { title: "Subunits without a counterpart", value: (row) => row.lacking.join(", ") || undefined, fill: lacking, kind: "minor list" },
    ],
    file: {
      header: "module protein name module_name probability lacking",
      lines: (row) => row.proteins.map((protein, k) => [row.module, idOf(protein), labelOf(protein), row.name, row.probabilities[k], row.lacking]),
    },
  });
}

if (predicted.terms) {
  addPredictionListing("terms", {
    hint: "A protein, a term, or a list",
    noun: "Terms",
    texts: (row) => [`${row.term} ${row.termName}`, row.term],
    fields: [
      proteinsField("Protein", (row) => row.proteins),
      { title: "Term", value: termTitle, fill: (cell, row, text) => cell.append(text, add(cell, "small", row.termName && row.term)), kind: "list" },
      probabilityField,
      { ...numberField("Information", (row) => row.information), hint: () => "In bits: the more, the more specific the term" },
      { title: "Evidence", value: (row) => row.evidence.join(", "), kind: "minor list" },
      sourceField("Annotated in"), neighbourField("Partners with it", predicted.terms),
    ],
    filters: [
      ["aspect", "Aspect", (row) => row.aspect],
      ["proteins", "Proteins", (row) => (row.annotated ? "with terms" : "without any term yet")],
    ],
    file: {
      header: "protein term probability name term_name aspect information evidence source_species source_proteins neighbours_with_term",
      lines: (row) => [[
        idOf(row.proteins[0]), row.term, row.probability, labelOf(row.proteins[0]), row.termName, row.aspect, row.information,
        row.evidence, ...sourceCells(row, 0), row.neighbourCount,
      ]],
    },
  });
}

// The best few of each kind, and a way to the rest.
function addPredictionsOf(parent, protein) {
  const FEW = 12, kinds = {
    interactions: ["Predicted partners", (line, row) => addProteins(line, row.proteins.filter((other) => other !== protein))],
    complexes: ["Predicted complexes", (line, row) => line.append(row.name || `Complex ${row.module}`)],
    terms: ["Predicted terms", (line, row) => line.append(termTitle(row))],
  };
  for (const [kind, rows] of Object.entries(predicted)) {
    const own = rows.filter((row) => row.proteins.includes(protein)), [heading, fill] = kinds[kind];
    if (!own.length) continue;
    add(parent, "h3", heading);
    const line = add(parent, "p");
    addEach(line, own.slice(0, FEW), (row) => {
      fill(line, row);
      line.append(`\u00a0(${twoPlaces(row.probability)})`);
    });
    line.append(own.length > FEW ? ", … " : ". ");
    addLink(line, "Show in the table", predictionChoices[kind](idOf(protein)));
  }
}
