// The conserved modules: a table, and a drawing of each on its page.
const moduleTitle = ({ rank, name }) => `Module ${rank}` + (name ? `: ${name}` : "");
const moduleRows = ({ rank }) => ({ ...proteinChoices({ "in-module": rank }), at: "proteins" });

// So that counterparts come at the same place in each species' list, as far as they can.
function inDotOrder(module) {
  const dots = module.dots.toSorted((one, other) => countSpecies(speciesMask(other.proteins)) - countSpecies(speciesMask(one.proteins)));
  return dots.flatMap((dot) => dot.proteins).filter((protein) => module.proteins.includes(protein));
}

function moduleFacts({ proteins, interactions, confidence, conservedIn, term }) {
  const sizes = species.length === 2 ? `${SPECIES.map((side) => ofSpecies(proteins, side).length).join(" and ")} proteins` : count(proteins.length, "protein");
  return [
    sizes,
    species.length > 2 && `conserved in ${conservedIn.length === species.length ? "all species" : conservedIn.join(", ")}`,
    count(interactions, "conserved interaction"), confidence && `confidence ${twoPlaces(confidence)}`, term,
  ].filter(Boolean).join(" · ");
}

function drawModule(parent, module) {
  const dots = arranged(module.dots, species.length === 2 ? DRAWN_DOTS : 2 * DRAWN_DOTS);
  const drawn = dots.flatMap((dot) => dot.proteins).filter((protein) => module.proteins.includes(protein)).length;
  const note = drawn < module.proteins.length ? `Only ${drawn} of its ${module.proteins.length} proteins are drawn` : "";
  const captions = { fileName: `module${module.rank}`, title: moduleTitle(module), note };
  if (species.length === 2) drawOverlaid(parent, captions, SPECIES, dots);
  else drawSideBySide(parent, captions, dots);
}

function addModuleCard(module) {
  const card = add(find("drawings"), "figure", "", "module"), caption = add(card, "figcaption");
  addButton(caption, data.listsPairs ? "List pairs" : "List groups", () => jump(moduleRows(module))).id = `list${module.rank}`;
  add(add(caption, "h3", `Module ${module.rank} `), "span", module.name);
  add(caption, "small", moduleFacts(module));
  drawModule(card, module);
}

if (modules.length) {
  addListing(find("module-listing"), {
    name: "modules",
    hint: "A module's name, or any member",
    noun: "Modules",
    pageSize: species.length === 2 ? 6 : species.length <= MOST_COLUMNS ? 4 : 2,
    rows: () => modules,
    texts: (module) => [module.name, module.term, `module ${module.rank}`],
    fields: [
      { title: "Module", value: (module) => module.rank, fill: (cell, { rank }) => addLink(cell, rank, { module: rank }) },
      { title: "Name", value: (module) => module.name || undefined, kind: "list" },
      ...(species.length <= MOST_COLUMNS
        ? SPECIES.map((position) => proteinsField(titleOf(position), (module) => ofSpecies(inDotOrder(module), position)))
        : [proteinsField("Proteins", inDotOrder, 5)]),
      species.length > 2 && numberField("Species", (module) => module.conservedIn.length),
      numberField("Conserved", (module) => module.interactions),
    ],
    filters: [species.length > 2 && { name: "in", label: "Conserved in", options: SPECIES.map(titleOf), passes: (module, title) => module.conservedIn.includes(title) }],
    onPage: (shown) => {
      find("drawings").replaceChildren();
      shown.forEach(addModuleCard);
    },
    file: {
      name: "modules.tsv",
      header: ["module", "module_name", "network", "protein", "name"],
      lines: ({ rank, name, proteins }) => proteins.map((protein) => [rank, name, titleOf(speciesOf[protein]), idOf(protein), labelOf(protein)]),
    },
  });
}
