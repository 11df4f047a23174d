// What opens over the page: a pair, a protein or a module.
const PARTNERS_DRAWN = 19;

function addFacts(parent, protein) {
  const heading = add(parent, "h3");
  addProtein(heading, protein);
  heading.append(["", ...(idOf(protein) === nameOf(protein) ? [] : [idOf(protein)]), titleOf(speciesOf[protein])].join(" · "));
  for (const text of [descriptionOf(protein), termsOf(protein).join("; ")]) if (text) add(parent, "p", text);
}

function addModuleLinks(parent, own) {
  if (!own.length) return;
  const line = add(parent, "p");
  addEach(line, own, (module) => addLink(line, moduleTitle(module), { module: module.rank }), " · ");
}

// Entries have `proteins`, and are marked if `isCopied`.
function addPartners(parent, heading, entries) {
  if (!entries.length) return;
  add(parent, "h3", `${heading} (${count(entries.length)})`);
  const list = add(parent, "ul");
  for (const { proteins: [first, ...others], isCopied } of entries) {
    const item = add(list, "li");
    addProtein(item, first, others.length ? pairAddress(pairBetween(first, others[0])) : undefined);
    if (others.length) item.append("\u00a0↔\u00a0");
    addEach(item, others, (other) => addProtein(item, other, pairAddress(pairBetween(first, other))), "/");
    if (isCopied) item.append("*");
  }
}

function addEvidenceNotes(parent, entries, proteins) {
  if (entries.some(({ isCopied }) => isCopied)) add(parent, "p", "* rests on evidence that STRING transferred from other species", "note");
  const untold = proteins.filter((protein) => degreeOf(protein) && species[speciesOf[protein]].hidesTransfer);
  for (const protein of untold) add(parent, "p", `Whether the evidence in ${titleOf(speciesOf[protein])} is direct or transferred is unknown: its file does not say.`, "note");
}

// A protein's partners, each with its `strength`: the cosine of the two neighbourhoods, which is high within a complex.
function weighedPartners(protein) {
  const partners = partnersOf(protein);
  return new Map([...partners].map(([partner, isCopied]) => {
    const shared = linksOf(partner).reduce((sum, link) => sum + partners.has(link >> 1), 2);
    return [partner, { proteins: [partner], isCopied, strength: shared / Math.sqrt((partners.size + 1) * (degreeOf(partner) + 1)) }];
  }));
}

const strongestFirst = (entries) => entries.sort((one, other) => one.isCopied - other.isCopied || other.strength - one.strength);

// The conserved interactions of a pair, and then the others of each protein.
function interactionsOfPair(pair) {
  const sides = pair.ends.map(weighedPartners);
  const conserved = conservedPartners(pair).map((proteins) => {
    const [own, ...others] = proteins.map((protein, k) => sides[Math.min(k, 1)].get(protein)), [best] = strongestFirst(others);
    const { confidence } = pairBetween(proteins[0], best.proteins[0]);
    return { proteins, confidence, isCopied: own.isCopied | best.isCopied, strength: confidence * (own.strength + best.strength) };
  });
  const done = new Set(conserved.flatMap(({ proteins }) => proteins));
  return [conserved, ...sides.map((own) => [...own.values()].filter(({ proteins }) => !done.has(proteins[0])))].map(strongestFirst);
}

// Of each kind in turn, so that a hub's drawing shows all kinds.
function someOfEach(lists) {
  const turns = range(DRAWN_DOTS).flatMap((k) => lists.filter((list) => k < list.length).map((list) => list[k]));
  const kept = new Set(turns.slice(0, DRAWN_DOTS));
  return lists.flat().filter((entry) => kept.has(entry));
}

function addPairs(parent, pairs, ...fields) {
  const remark = { title: "Remark", value: (pair) => (isHitOnly(pair) ? "a hit, but no plausible counterpart" : ""), kind: "minor list" };
  addRows(parent, [...fields, confidenceField, scoreField, conservedField, evidenceField || (pairs.some(isHitOnly) && remark)], pairs);
}

function fillPair(title, body, pair) {
  const sides = pair.ends.map((protein) => speciesOf[protein]), name = pair.ends.map(nameOf).join(" ↔ ");
  addProteins(title, pair.ends, " ↔ ");
  add(body, "p", [
    data.hasConfidence && !isHitOnly(pair) && `Confidence ${twoPlaces(pair.confidence)}.`,
    EVIDENCE[pair.evidence] && `Evidence “${pair.evidence}”: ${EVIDENCE[pair.evidence]}.`,
    !isCounterpart(pair) && "Nothing shows that the two are counterparts, so none of their interactions counts as conserved.",
    pair.score && `${data.scoreName} ${pair.score}.`,
    pair.truth && `By the truth, this pair is ${pair.truth}.`,
  ].filter(Boolean).join(" "));
  addModuleLinks(body, modulesOfRow({ ...pair, proteins: pair.ends }));
  const columns = add(body, "div", "", "two"), left = add(columns, "div"), right = add(columns, "div");
  for (const protein of pair.ends) addFacts(left, protein);

  const rivals = pair.ends.flatMap(pairsOf).filter(({ ends }) => String(ends) !== String(pair.ends) && ends.every((end) => sides.includes(speciesOf[end])));
  add(left, "h3", "Rivals");
  const fill = (cell, rival) => addEach(cell, rival.ends, (protein) => addProtein(cell, protein, pairAddress(rival)), " ↔ ");
  if (rivals.length) addPairs(left, rivals.sort(mostConfidentFirst), { title: "Pair", value: String, fill });
  else add(left, "p", "No other partner is in question.");

  const lists = interactionsOfPair(pair), canDiffer = isCounterpart(pair) && pair.ends.every(degreeOf);
  const headings = ["Conserved", ...sides.map((side) => `${canDiffer ? "Only in" : "Partners in"} ${titleOf(side)}`)];
  lists.forEach((entries, k) => addPartners(body, headings[k], entries));
  for (const protein of pair.ends) if (!degreeOf(protein)) add(body, "p", `${nameOf(protein)} is in no interaction of ${titleOf(speciesOf[protein])}, so there is nothing to compare.`, "note");
  addEvidenceNotes(body, lists.flat(), pair.ends);
  const dots = someOfEach(lists), total = lists.flat().length;
  const note = dots.length < total ? `Only the ${dots.length} strongest of ${count(total)} partners are drawn` : "";
  if (dots.length && isCounterpart(pair)) drawOverlaid(right, { fileName: "pair", title: `${name} (centre) and its partners`, note }, sides, dots, { ...pair, proteins: pair.ends });
}

function fillProtein(title, body, protein) {
  const home = speciesOf[protein], pairs = pairsOf(protein), [group] = groupsOf(protein), partners = strongestFirst([...weighedPartners(protein).values()]);
  title.append(nameOf(protein));
  addFacts(body, protein);
  if (verdictOf(protein) !== "found") add(add(body, "p"), "b", `${nameOf(protein)}: ${verdictOf(protein)}.`);
  addModuleLinks(body, modulesOf(protein));
  if (group) {
    add(body, "h3", `Group ${group.name}`);
    addProteins(add(body, "p"), group.proteins);
  }

  add(body, "h3", "Counterparts");
  const speciesOfOther = (pair) => speciesOf[otherEnd(pair, protein)];
  const fields = [
    { title: "Species", value: (pair) => titleOf(speciesOfOther(pair)) },
    { title: "Protein", value: String, fill: (cell, pair) => addProtein(cell, otherEnd(pair, protein), pairAddress(pair)) },
  ];
  if (pairs.length) addPairs(body, pairs.sort((one, other) => speciesOfOther(one) - speciesOfOther(other)), ...fields);
  const lacking = SPECIES.filter((other) => other !== home && !pairs.some((pair) => isCounterpart(pair) && speciesOfOther(pair) === other));
  for (const [text, isCompared] of [["No counterpart was found in", true], ["It was not compared with", false]]) {
    const own = lacking.filter((other) => areCompared(home, other) === isCompared);
    if (own.length) add(body, "p", `${text} ${own.map(titleOf).join(", ")}.`);
  }

  addPredictionsOf(body, protein);
  addPartners(body, "Partners", partners);
  addEvidenceNotes(body, partners, [protein]);
  if (!partners.length) return;
  const drawn = [protein, ...partners.slice(0, PARTNERS_DRAWN).map(({ proteins }) => proteins[0])];
  addLink(add(body, "p", "", "note"), `Compare ${nameOf(protein)} and its ${partners.length > PARTNERS_DRAWN ? "strongest " : ""}partners across the species`, listAddress(drawn.map(listedName), home));
}

function fillModule(title, body, module) {
  title.append(moduleTitle(module));
  addLink(add(body, "p", `${moduleFacts(module)} · `), data.listsPairs ? "List pairs" : "List groups", moduleRows(module));
  drawModule(body, module);
  const fields = speciesIn(speciesMask(module.proteins)).map((position) => proteinsField(titleOf(position), (dot) => ofSpecies(dot.proteins, position)));
  addRows(body, [...fields, descriptionField((dot) => dot.proteins)], module.dots);
}

watch(Object.keys(CLOSED), () => {
  const [dialog, title, body] = ["details", "details-title", "details-body"].map(find);
  if (!state.protein && !state.module) return dialog.close();
  title.replaceChildren();
  body.replaceChildren();
  const [protein, other] = [state.protein, state.with].map((address) => (address ? proteinAt(address) : undefined));
  const pair = protein !== undefined && pairBetween(protein, other);
  if (pair) fillPair(title, body, pair);
  else if (protein !== undefined) fillProtein(title, body, protein);
  else if (modules[state.module - 1]) fillModule(title, body, modules[state.module - 1]);
  else title.append(`This report has no ${state.protein ? `protein ${state.protein}` : `module ${state.module}`}`);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
});
find("close").onclick = () => find("details").close();
find("details").onclose = () => find("details").open || change(CLOSED);
