// Proteins on a ring, as SVG that carries its own title, key and colours, so that it can be saved as it is.
// A dot is a place: its `proteins` are of any species, and it may have a `confidence`.
const style = getComputedStyle(document.documentElement);
const [INK, MUTED, ACCENT] = ["ink", "muted", "accent"].map((name) => style.getPropertyValue(`--${name}`).trim());
const WIDTH = 380, LINE = 14, LETTER = 7.2, LONGEST_LABEL = 15, MOST_COLUMNS = 3;
const CONSERVED = { stroke: INK, "stroke-width": 1.4 };
const onlyIn = (position) => ({ stroke: colourOf(position), "stroke-width": 0.9 });
const dotStyle = (stroke, fill) => ({ stroke, fill, "stroke-width": 1.3 });

function shape(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text.replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\p{Surrogate}]/gu, "\ufffd");  // XML cannot hold these
  return parent.appendChild(element);
}

function paler(colour, strength) {
  const parts = colour.match(/\w\w/g).map((part) => Math.round(255 - strength * (255 - parseInt(part, 16))));
  return `rgb(${parts})`;
}

const cut = (text, width) => (text.length > width / 6.5 ? `${text.slice(0, width / 6.5 - 1)}…` : text);

// A long name loses its start, because ids differ at their end.
function dotLabel(proteins) {
  const name = nameOf(proteins[0]), short = name.length > LONGEST_LABEL ? `…${name.slice(1 - LONGEST_LABEL)}` : name;
  return proteins.length > 1 ? `${short} +${proteins.length - 1}` : short;
}

// Down the right and up the left, evenly spaced in height so that labels never overlap.
function ring(dots, rowHeight) {
  const right = Math.ceil(dots.length / 2), radius = Math.max(80, right * rowHeight / 2), middle = 30 + radius;
  const labels = dots.flatMap(({ proteins }) => speciesIn(speciesMask(proteins)).map((position) => dotLabel(ofSpecies(proteins, position))));
  const across = Math.min(Math.max(radius, 100), WIDTH / 2 - 14 - LETTER * Math.max(0, ...labels.map((label) => label.length)));
  const points = new Map(dots.map((dot, k) => {
    const [half, place, sign] = k < right ? [right, k, 1] : [dots.length - right, k - right, -1];
    const height = (2 * place + 1) / half - 1;
    return [dot, [WIDTH / 2 + sign * across * Math.sqrt(1 - height ** 2), middle + sign * height * radius]];
  }));
  return { points, centre: [WIDTH / 2, middle], height: middle + radius + 16 };
}

// The `most` best connected dots, each followed by its closest partner so that lines stay short.
function arranged(dots, most) {
  const ties = new Map(dots.map((dot) => [dot, new Map()]));
  for (const { places: [one, other], spread } of interactionsBetween(dots)) {
    ties.get(one).set(other, spread);
    ties.get(other).set(one, spread);
  }
  const strengths = new Map(dots.map((dot) => [dot, [...ties.get(dot).values()].reduce((sum, spread) => sum + spread ** 2, 0)]));
  const left = dots.toSorted((one, other) => strengths.get(other) - strengths.get(one)).slice(0, most), order = left.splice(0, 1);
  while (left.length) {
    const pulls = left.map((dot) => order.slice(-3).reduce((sum, placed) => sum / 2 + (ties.get(placed).get(dot) || 0), 0));
    order.push(...left.splice(pulls.indexOf(Math.max(...pulls)), 1));
  }
  return order;
}

// Lines are [interaction, style]. Conserved ones lie on top.
function drawLines(svg, points, lines) {
  const opacity = Math.min(0.8, 4 / Math.sqrt(lines.length));  // or a dense module would be a black disc
  for (const [{ places }, stroke] of lines.toSorted((one, other) => (one[1].stroke === INK) - (other[1].stroke === INK))) {
    const [[x1, y1], [x2, y2]] = places.map((place) => points.get(place));
    shape(svg, "line", { x1, y1, x2, y2, opacity, ...stroke });
  }
}

function drawLabel(svg, [x, y], proteins, lift) {
  const isRight = x > WIDTH / 2, fill = colourOf(speciesOf[proteins[0]]);
  const label = shape(svg, "text", { x: x + (isRight ? 10 : -10), y: y + lift, "text-anchor": isRight ? "start" : "end", fill }, dotLabel(proteins));
  if (proteins.length > 1) shape(label, "title", {}, namesIn(proteins));
}

// The frame of a drawing, with its key of [style, text] for lines and for dots.
function addFigure(parent, { fileName, title, note }, [width, height], lineKey, dotKey) {
  const figure = add(parent, "figure", "", "drawing"), bottom = height + 8 + 16 * Math.max(lineKey.length, dotKey.length);
  const whole = bottom + (note ? 18 : 0);
  const svg = shape(add(figure, "div", "", "scroll"), "svg", { viewBox: `0 0 ${width} ${whole}`, width, height: whole, role: "img", "font-family": "Arial, sans-serif", "font-size": 12 });
  figure.style.setProperty("--width", `${width}px`);
  shape(svg, "title", {}, title);
  shape(svg, "text", { x: width / 2, y: 14, "text-anchor": "middle", fill: MUTED }, cut(title, width));
  const middle = Math.min(width / 2, 250);
  lineKey.forEach(([stroke, text], k) => {
    const y = height + 10 + 16 * k;
    shape(svg, "line", { x1: 12, x2: 34, y1: y, y2: y, ...stroke });
    shape(svg, "text", { x: 40, y: y + 4, fill: MUTED }, cut(text, middle - 24));
  });
  dotKey.forEach(([fill, text], k) => {
    const y = height + 10 + 16 * k;
    shape(svg, "circle", { cx: middle + 16, cy: y, r: 4.5, ...fill });
    shape(svg, "text", { x: middle + 27, y: y + 4, fill: MUTED }, cut(text, width - middle - 10));
  });
  if (note) shape(svg, "text", { x: 12, y: bottom + 10, fill: INK }, note);
  offerSvg(figure, fileName);
  return svg;
}

// Two species on top of each other. With a `centre`, only its own interactions are drawn.
function drawOverlaid(parent, captions, sides, dots, centre) {
  const { points, height, centre: middle } = ring(dots, 2 * LINE), hollow = (position) => dotStyle(colourOf(position), "white");
  if (centre) points.set(centre, middle);
  const svg = addFigure(
    parent, captions, [WIDTH, height],
    [[CONSERVED, "conserved"], ...sides.map((side) => [onlyIn(side), `only in ${titleOf(side)}`])],
    [[dotStyle(ACCENT, ACCENT), "pair, paler if less sure"], ...sides.map((side) => [hollow(side), titleOf(side)])],
  );
  const interactions = interactionsBetween([...points.keys()], (one, other) => !centre || other === centre);
  drawLines(svg, points, interactions.map((own) => [own, own.spread > 1 ? CONSERVED : onlyIn(speciesIn(own.present)[0])]));
  for (const [dot, [cx, cy]] of points) {
    const present = speciesIn(speciesMask(dot.proteins)), isPair = present.length > 1;
    shape(svg, "circle", { cx, cy, r: dot === centre ? 8 : 5, ...(isPair ? dotStyle(ACCENT, paler(ACCENT, dot.confidence ?? 1)) : hollow(present[0])) });
    if (dot !== centre) present.forEach((side, k) => drawLabel(svg, [cx, cy], ofSpecies(dot.proteins, side), isPair ? 12 * k - 2 : 4));
  }
}

// A panel for each species that has any of the dots, in all of which a dot has the same place.
function drawSideBySide(parent, captions, dots) {
  const present = speciesIn(speciesMask(dots.flatMap((dot) => dot.proteins))), { points, height } = ring(dots, LINE + 1);
  const columns = present.length === 4 ? 2 : Math.min(present.length, MOST_COLUMNS), interactions = interactionsBetween(dots);
  const kinds = { present: dotStyle(ACCENT, ACCENT), untested: dotStyle(ACCENT, "white"), absent: dotStyle("none", "#d5dce1") };
  const lineKinds = {
    "in another species too": CONSERVED,
    "seen in this species only": { stroke: "#d08a1d", "stroke-width": 0.9 },
    "transferred evidence": { ...CONSERVED, "stroke-dasharray": "3 3" },
    "predicted, and likely": { stroke: ACCENT, "stroke-width": 1.4, "stroke-dasharray": "1 3" },
  };
  const kindOf = (row, position) => {
    if (row.direct & bit(position)) return directSpread(row) > 1 ? "in another species too" : "seen in this species only";
    if (row.present & bit(position)) return "transferred evidence";
    return predictedBetween(row.places, position) >= LIKELY && "predicted, and likely";
  };
  const lines = present.map((position) => interactions.map((row) => [row, lineKinds[kindOf(row, position)]]).filter(([, stroke]) => stroke));
  const used = new Set(lines.flat().map(([, stroke]) => stroke));
  const svg = addFigure(
    parent, captions, [columns * WIDTH, Math.ceil(present.length / columns) * height + 20],
    Object.entries(lineKinds).filter(([, stroke]) => used.has(stroke)).map(([text, stroke]) => [stroke, text]),
    [[kinds.present, "present"], [kinds.untested, "no interaction data"], [kinds.absent, "no counterpart found"]],
  );
  present.forEach((position, k) => {
    const panel = shape(svg, "g", { transform: `translate(${k % columns * WIDTH} ${Math.floor(k / columns) * height + 20})` });
    shape(panel, "text", { x: WIDTH / 2, y: 18, "text-anchor": "middle", "font-weight": "bold", "font-size": 13, fill: colourOf(position) }, cut(titleOf(position), WIDTH));
    drawLines(panel, points, lines[k]);
    for (const [dot, [cx, cy]] of points) {
      const proteins = ofSpecies(dot.proteins, position);
      shape(panel, "circle", { cx, cy, r: 4.5, ...(proteins.some(degreeOf) ? kinds.present : proteins.length ? kinds.untested : kinds.absent) });
      if (proteins.length) drawLabel(panel, [cx, cy], proteins, 4);
    }
  });
}
