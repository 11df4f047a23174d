// Interactions between places. A place is a group, a pair or a member of a list: its `proteins` are of any species.
const bit = (position) => 1 << position;
const speciesMask = (proteins) => proteins.reduce((mask, protein) => mask | bit(speciesOf[protein]), 0);
const speciesIn = (mask) => SPECIES.filter((position) => mask & bit(position));
const countSpecies = (mask) => (mask ? 1 + countSpecies(mask & (mask - 1)) : 0);

const directSpread = (interaction) => countSpecies(interaction.direct);

// Each two places that interact in some species and that `isWanted`, those of most species first.
// `present` and `direct` have a bit for each species.
function interactionsBetween(places, isWanted = () => true) {
  const placesOf = Array(PROTEINS.length).fill(null), present = new Int32Array(places.length), direct = new Int32Array(places.length), rows = [];
  places.forEach(({ proteins }, k) => { for (const protein of proteins) (placesOf[protein] ??= []).push(k); });
  places.forEach((one, k) => {
    const reached = [];
    for (const protein of one.proteins) {
      const own = bit(speciesOf[protein]);
      for (const link of linksOf(protein)) {
        if (!placesOf[link >> 1]) continue;
        for (const other of placesOf[link >> 1]) {
          if (other <= k) continue;
          if (!present[other]) reached.push(other);
          present[other] |= own;
          if (!(link & 1)) direct[other] |= own;
        }
      }
    }
    for (const other of reached) {
      if (isWanted(one, places[other], present[other])) rows.push(new Interaction([one, places[other]], present[other], direct[other]));
      present[other] = direct[other] = 0;
    }
  });
  return rows.sort((one, other) => other.spread - one.spread || directSpread(other) - directSpread(one));
}

class Interaction {
  constructor(places, present, direct) {
    Object.assign(this, { places, present, direct, spread: countSpecies(present) });
  }

  get proteins() {
    return this.places.flatMap((place) => place.proteins);
  }

  stateIn(position) {
    if (this.direct & bit(position)) return species[position].hidesTransfer ? "unknown" : "yes";
    if (this.present & bit(position)) return "transferred";
    const sides = this.places.map((place) => ofSpecies(place.proteins, position)), home = speciesOf[this.places[0].protein];
    if (home !== undefined && home !== position && !areCompared(home, position)) return "not compared";
    if (!sides.every((own) => own.length)) return "no counterpart found";
    if (distinct(sides.flat()).length === 1) return "one protein";
    return sides.every((own) => own.some(degreeOf)) ? "not seen" : "no interaction data";
  }

  // The two proteins of each edge in one species, those on direct evidence first.
  edgesIn(position) {
    const [firsts, seconds] = this.places.map((place) => ofSpecies(place.proteins, position));
    const edges = firsts.flatMap((first) => {
      const partners = partnersOf(first);
      return seconds.filter((second) => partners.has(second)).map((second) => [partners.get(second), first, second]);
    });
    return edges.sort((one, other) => one[0] - other[0]).map((edge) => edge.slice(1));
  }
}

function interactionField(position) {
  const fill = (cell, row, found) => {
    const edges = row.edgesIn(position);
    if (!edges.length) {
      const probability = predictedBetween(row.places, position);
      add(cell, "span", found === "no counterpart found" ? "–" : found, "muted");
      if (probability) add(cell, "small", `predicted: ${twoPlaces(probability)}`);
    }
    addFirst(cell, edges, 1, (edge) => {
      addProteins(cell, edge, "\u00a0–\u00a0");
      if (partnersOf(edge[0]).get(edge[1])) cell.append("*");
      if (found === "unknown") cell.append("\u00a0?");
    });
  };
  return { title: titleOf(position), value: (row) => row.stateIn(position), fill, hint: String };
}

// A place is called by the name that it was given, or by the first protein of each species.
function placeName(place) {
  if (place.query) return place.query;
  const firsts = speciesIn(speciesMask(place.proteins)).map((position) => nameOf(ofSpecies(place.proteins, position)[0]));
  return [...new Map(firsts.map((name) => [name.toLowerCase(), name])).values()].slice(0, 2).join("/");
}

// `speciesWith` counts the species that have a row's interaction.
const interactionTable = (fileName, speciesWith) => ({
  noun: "Interactions",
  fields: [
    ...["Protein", "Partner"].map((title, side) => ({ title, value: (row) => placeName(row.places[side]) })),
    numberField("Species", speciesWith),
    ...SPECIES.map(interactionField),
  ],
  file: {
    name: fileName,
    header: ["name1", "name2", "species_with", ...species.flatMap(({ title }) => [`in_${title}`, `proteins1_${title}`, `proteins2_${title}`])],
    lines: (row) => [[
      ...row.places.map(placeName), speciesWith(row),
      ...SPECIES.flatMap((position) => {
        const edges = row.edgesIn(position);
        return [row.stateIn(position), ...[0, 1].map((side) => edges.map((edge) => idOf(edge[side])))];
      }),
    ]],
  },
});

function addInteractionListing(parent) {
  const places = data.groups || mainTable.usual.filter(isCounterpart);
  const speciesTitled = (title) => species.findIndex((own) => own.title === title);
  // Networks have millions of interactions, so only the rows that can pass are made.
  const rows = (found, chosen) => {
    if (!found) return interactionsBetween(places, (one, other, present) => countSpecies(present) >= Number(chosen("spread") || (chosen("lacking") ? 1 : 2)));
    const matching = new Set(places.filter((place) => place.proteins.some((protein) => found.ranks.has(protein)) || found.matches(place.name || "")));
    return interactionsBetween(places, (one, other) => matching.has(one) || matching.has(other));
  };
  addListing(parent, {
    ...interactionTable("interactions.tsv", (row) => row.spread),
    name: "interactions",
    hint: "Any member's name, or a list",
    rows,
    texts: (row) => row.places.map((place) => place.name || ""),
    filters: [
      { name: "spread", label: "Species from", limits: { min: 1, max: species.length }, passes: (row, least) => row.spread >= Number(least) },
      {
        name: "lacking", label: "Lacking in", options: SPECIES.map(titleOf),
        passes: (row, title) => ["not seen", "no interaction data"].includes(row.stateIn(speciesTitled(title))),
      },
    ],
  });
}

if (find("interaction-listing")) addInteractionListing(find("interaction-listing"));
