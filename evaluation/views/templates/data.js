// Unpack what report_data.py packed. A protein is a number that runs on through all the species.
async function inflate(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let k = 0; k < bytes.length; k++) bytes[k] = letters.charCodeAt(k);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

async function unpackNumbers(text) {
  const bytes = new Uint8Array(await inflate(text)), size = bytes.length / 4, values = new Uint32Array(size);
  for (let k = 0; k < size; k++) values[k] = bytes[k] | bytes[size + k] << 8 | bytes[2 * size + k] << 16 | bytes[3 * size + k] << 24;
  return values;
}

const packed = JSON.parse(find("data").textContent);
const data = JSON.parse(new TextDecoder().decode(await inflate(packed.texts)));
const numbers = Object.fromEntries(await Promise.all(
  Object.entries(packed.numbers).map(async ([name, text]) => [name, await unpackNumbers(text)]),
));
const { PLAUSIBLE, LIKELY, DRAWN_DOTS, COLOURS } = packed.settings;
const { species, modules } = data;

const SPECIES = range(species.length), PROTEINS = range(data.ids.length);
const speciesOf = species.flatMap(({ size }, position) => Array(size).fill(position));
const sticky = new Set(species.flatMap((own, position) => {
  const first = speciesOf.indexOf(position);
  return own.sticky.map((node) => first + node);
}));
const titleOf = (position) => species[position].title;
const colourOf = (position) => COLOURS[position % COLOURS.length];
const areCompared = (one, other) => species[one].compared[other];
const idOf = (protein) => data.ids[protein];
const labelOf = (protein) => data.labels[protein];
const nameOf = (protein) => labelOf(protein) || idOf(protein);
const descriptionOf = (protein) => data.descriptions[protein];
const ofSpecies = (proteins, position) => proteins.filter((protein) => speciesOf[protein] === position);

// Values that lie protein after protein in one array, as a function from a protein to its own.
function byProtein(counts, values) {
  const starts = new Uint32Array(counts.length + 1);
  counts.forEach((own, protein) => { starts[protein + 1] = starts[protein] + own; });
  return (protein) => values.subarray(starts[protein], starts[protein + 1]);
}

// Edges and pairs come in order of their first protein, with the steps between their second ones.
function endsOf(counts, steps) {
  const firsts = new Uint32Array(steps.length), seconds = new Uint32Array(steps.length);
  let row = 0;
  counts.forEach((own, first) => {
    for (let second = first, end = row + own; row < end; row++) {
      firsts[row] = first;
      seconds[row] = second += steps[row];
    }
  });
  return [firsts, seconds];
}

// For each protein, `entry(row, other end)` of all the rows that it is an end of.
function byEitherEnd([firsts, seconds], entry) {
  const counts = new Uint32Array(PROTEINS.length), next = new Uint32Array(PROTEINS.length), values = new Uint32Array(2 * firsts.length);
  for (const ends of [firsts, seconds]) ends.forEach((protein) => counts[protein]++);
  for (let protein = 1; protein < next.length; protein++) next[protein] = next[protein - 1] + counts[protein - 1];
  for (let row = 0; row < firsts.length; row++) {
    values[next[firsts[row]]++] = entry(row, seconds[row]);
    values[next[seconds[row]]++] = entry(row, firsts[row]);
  }
  return byProtein(counts, values);
}

// A link is twice the partner, plus 1 if the evidence was copied from other species.
const linksOf = byEitherEnd(endsOf(numbers.edgeCounts, numbers.edgeSteps), (row, partner) => 2 * partner + numbers.edgeCopied[row]);
const degreeOf = (protein) => linksOf(protein).length;
function partnersOf(protein) {
  const isCopied = new Map();
  for (const link of linksOf(protein)) isCopied.set(link >> 1, link & 1);
  return isCopied;
}

const termNumbersOf = byProtein(numbers.termCounts, numbers.terms);
const termsOf = (protein) => Array.from(termNumbersOf(protein), (term) => data.terms[term]);

// The pairs: all counterparts, the alignment's pairs that only fill a place, and best hits that make no plausible pair.
const pairEnds = endsOf(numbers.pairCounts, numbers.pairSteps), pairNumbersOf = byEitherEnd(pairEnds, (row) => row);
const pairValue = (column, row) => data.levels[column][numbers[column][row]];
const pairAt = (row) => ({
  ends: [pairEnds[0][row], pairEnds[1][row]],
  ...Object.fromEntries(Object.keys(data.levels).map((column) => [column, pairValue(column, row)])),
});
const otherEnd = (pair, protein) => pair.ends[0] + pair.ends[1] - protein;
const isCounterpart = (pair) => pair.confidence >= PLAUSIBLE;
const isHitOnly = (pair) => pair.evidence === "hit only";
const isFiller = (pair) => pair.aligned && !isCounterpart(pair);
const mostConfidentFirst = (one, other) => other.confidence - one.confidence || other.score - one.score;
const pairsOf = (protein) => Array.from(pairNumbersOf(protein), pairAt).sort(mostConfidentFirst);
const pairBetween = (one, other) => pairsOf(one).find((pair) => otherEnd(pair, one) === other);

const likelyCache = [];
const likelyOf = (protein) => (likelyCache[protein] ??= [...pairNumbersOf(protein)]
  .filter((row) => pairValue("confidence", row) >= LIKELY)
  .sort((one, other) => pairValue("confidence", other) - pairValue("confidence", one))
  .map((row) => pairEnds[0][row] + pairEnds[1][row] - protein));
const hasCounterpart = (protein) => pairNumbersOf(protein).some((row) => pairValue("confidence", row) >= PLAUSIBLE);

// The partners of a pair's first protein that have a likely counterpart among the partners of its second, with those.
function conservedPartners(pair) {
  if (!isCounterpart(pair)) return [];
  const others = partnersOf(pair.ends[1]), found = [];
  for (const link of linksOf(pair.ends[0])) {
    const counterparts = likelyOf(link >> 1).filter((protein) => others.has(protein));
    if (counterparts.length) found.push([link >> 1, ...counterparts]);
  }
  return found;
}

function indexByMember(holders) {
  const index = new Map();
  for (const holder of holders) for (const protein of holder.proteins) index.get(protein)?.push(holder) || index.set(protein, [holder]);
  return (protein) => index.get(protein) || [];
}

modules.forEach((module, k) => { module.rank = k + 1; });
const modulesOf = indexByMember(modules);
const groupsOf = indexByMember(data.groups || []);

const EVIDENCE = {
  anchor: "the pair was given",
  sequence: "the two have a sequence hit",
  topology: "there is no hit, but the neighbours make the pair plausible",
  none: "the pair only fills a place",
  alternative: "a plausible counterpart that the one-to-one alignment did not choose",
  outside: "a counterpart that is in no interaction, so the alignment could not choose it",
  "hit only": "a best hit that is no plausible counterpart",
  unpaired: "the protein has no counterpart, and no place in the alignment",
};
