// A search box takes a word, a phrase or a list of names.
const LONGEST_NAME = 4;  // in words, or in parts between commas as in ARG5,6
const MOST_LISTED = 200;
let byName, searchedTexts;

// A protein's id, the id without its taxon or its FASTA tags, its readable name, and its UniProt accessions.
function namesOf(protein) {
  const id = idOf(protein), tagged = /^(sp|tr)\|/.test(id) ? id.split("|").slice(1) : [];
  return [id, id.replace(/^\d+\.(?=.*[^\d.])/, ""), ...tagged, labelOf(protein), ...data.accessions[protein].split(" ")].filter(Boolean);
}

function proteinsNamed(name) {
  if (!byName) {
    byName = new Map();
    for (const protein of PROTEINS) {
      for (const own of distinct(namesOf(protein).map((text) => text.toLowerCase()))) byName.get(own)?.push(protein) || byName.set(own, [protein]);
    }
  }
  return byName.get(name.toLowerCase()) || [];
}

// The names of a list, each once. Parts that together are a known name stay together.
function splitList(text) {
  const parts = [...text.matchAll(/[^\s,;]+/g)], names = [];
  const joined = (first, last) => text.slice(parts[first].index, parts[last].index + parts[last][0].length);
  for (let first = 0, last; first < parts.length; first = last + 1) {
    last = Math.min(first + LONGEST_NAME, parts.length) - 1;
    while (last > first && !proteinsNamed(joined(first, last)).length) last--;
    names.push(joined(first, last));
  }
  return distinct(names);
}

// `ranks` gives each protein that matches its place: whole names first, then parts of names, then descriptions and terms.
// `matches` tests any other text in the same way. `names` are those of a list, which only whole names match.
function search(query) {
  searchedTexts ??= PROTEINS.map((protein) => [namesOf(protein), [descriptionOf(protein), ...termsOf(protein)]].map((texts) => texts.join("\n").toLowerCase()));
  const phrase = query.trim().toLowerCase(), names = splitList(query), known = names.filter((name) => proteinsNamed(name).length);
  const containing = (parts) => {
    const has = (text) => parts.every((part) => text.includes(part)), ranks = new Map();
    searchedTexts.forEach((texts, protein) => { if (texts.some(has)) ranks.set(protein, has(texts[0]) ? 1 : 2); });
    for (const protein of proteinsNamed(parts[0])) if (parts.length === 1) ranks.set(protein, 0);
    return { ranks, matches: (text) => has(text.toLowerCase()), names: [] };
  };
  if (names.length < 2) return containing([names[0]?.toLowerCase() ?? phrase]);
  if (known.length < names.length) {
    const found = containing([phrase]), isPhrase = !known.length && !/[,;\t]/.test(query);
    if (found.ranks.size) return found;
    const words = isPhrase && containing(phrase.split(/\s+/));
    if (words && words.ranks.size) return words;
  }
  const ranks = new Map(names.flatMap((name, place) => proteinsNamed(name).map((protein) => [protein, place])).reverse());
  const whole = new Set([phrase, ...names.map((name) => name.toLowerCase())]);
  const matches = (text) => whole.has(text.toLowerCase()) || text.toLowerCase().includes(phrase);
  return { ranks, matches, names };
}

// From the best case to the worst.
const VERDICTS = ["found", "no counterpart found", "in no group", "known but in no interaction", "unknown"];

function verdictOf(protein) {
  if (!degreeOf(protein) && species[speciesOf[protein]].interactions) return "known but in no interaction";
  if (data.groups) return groupsOf(protein).length ? "found" : "in no group";
  return hasCounterpart(protein) ? "found" : "no counterpart found";
}

function verdictOfName(name) {
  const verdicts = proteinsNamed(name).map(verdictOf);
  return VERDICTS.find((verdict) => verdicts.includes(verdict)) || "unknown";
}

const listed = (names) => names.slice(0, MOST_LISTED).join(", ") + (names.length > MOST_LISTED ? ", …" : ".");

// A sentence for each verdict that some of the names get.
function verdictNotes(names) {
  const verdicts = names.map(verdictOfName);
  return VERDICTS.flatMap((verdict) => {
    const own = names.filter((_, k) => verdicts[k] === verdict), share = names.length > 1 ? ` (${own.length} of ${names.length})` : "";
    return own.length ? [`${verdict[0].toUpperCase()}${verdict.slice(1)}${share}: ${listed(own)}`] : [];
  });
}
