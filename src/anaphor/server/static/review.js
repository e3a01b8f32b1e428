// Both texts side by side, with their mentions and pronouns marked.
// Users' text only ever becomes text nodes. The API's spans count code points, not UTF-16 units.

const tip = document.getElementById("tip");

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// One paragraph for each line. `marks` maps a span's start to its end and its element.
function paragraphs(text, marks) {
  const characters = Array.from(text.replace(/\r?\n$/, ""));
  const lines = [element("p")];
  let plain = "";
  const flush = () => {
    lines.at(-1).append(plain.replaceAll("\r", ""));
    plain = "";
  };
  for (let at = 0; at < characters.length; at++) {
    const mark = marks.get(at);
    if (mark) {
      flush();
      mark.node.textContent = characters.slice(at, mark.end).join("");
      lines.at(-1).append(mark.node);
      at = mark.end - 1;
    } else if (characters[at] === "\n") {
      flush();
      lines.push(element("p"));
    } else {
      plain += characters[at];
    }
  }
  flush();
  return lines;
}

// Subtitles pair up cue by cue, since their numbers of lines differ.
function cues(lines) {
  const blocks = [element("div")];
  for (const line of lines) {
    if (line.textContent.trim()) blocks.at(-1).append(line);
    else if (blocks.at(-1).children.length) blocks.push(element("div"));
  }
  return blocks;
}

function mark(marks, [start, end], className) {
  if (!marks.has(start)) marks.set(start, { end, node: element("span") });
  const found = marks.get(start);
  if (className === "pronoun") found.end = end;
  found.node.classList.add(className);
  return found.node;
}

function explain(finding, node) {
  const refers = finding.antecedent === null
    ? [`“${finding.source}” has no antecedent`]
    : [`“${finding.source}” refers to `, element("strong", {}, finding.antecedent)];
  const odds = Object.entries(finding.odds).flatMap(([form, share]) => [
    element(form === finding.suggested ? "strong" : "span", {}, form),
    element("progress", { max: 100, value: share }),
    element("span", {}, `${Math.round(share)}%`),
  ]);
  tip.replaceChildren(element("p", {}, ...refers), element("div", { className: "odds" }, ...odds));
  if (finding.flagged) tip.prepend(element("p", {}, `Should be “${finding.suggested}”`));
  tip.hidden = false;
  const box = node.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${scrollX + Math.max(8, Math.min(box.left, room))}px`;
  tip.style.top = `${scrollY + box.bottom + 6}px`;
}

export function hideTip() {
  tip.hidden = true;
  for (const node of document.querySelectorAll(".lit, .antecedent")) {
    node.classList.remove("lit", "antecedent");
    node.removeAttribute("aria-describedby");
  }
}

function connect(finding, sourceMarks, targetMarks) {
  const pronouns = [mark(sourceMarks, finding.source_span, "pronoun"), mark(targetMarks, finding.span, "pronoun")];
  const antecedent = finding.antecedent_span && mark(sourceMarks, finding.antecedent_span, "mention");
  pronouns[1].tabIndex = 0;
  pronouns[1].classList.toggle("flagged", finding.flagged);
  for (const node of pronouns) {
    const show = () => {
      hideTip();
      for (const other of pronouns) other.classList.add("lit");
      antecedent?.classList.add("antecedent");
      node.setAttribute("aria-describedby", "tip");
      explain(finding, node);
    };
    for (const event of ["mouseenter", "focus"]) node.addEventListener(event, show);
    for (const event of ["mouseleave", "blur"]) node.addEventListener(event, hideTip);
  }
}

// `review` is the answer of /check, or null where there is none.
export function show(container, { source, translation, blocks, languages }, review) {
  const [sourceMarks, targetMarks] = [new Map(), new Map()];
  for (const finding of review?.pronouns ?? []) connect(finding, sourceMarks, targetMarks);
  for (const span of review?.mentions.source ?? []) mark(sourceMarks, span, "mention");
  for (const span of review?.mentions.translation ?? []) mark(targetMarks, span, "mention");
  let sides = [paragraphs(source, sourceMarks), paragraphs(translation, targetMarks)];
  if (blocks) sides = sides.map(cues);
  if (sides[0].length !== sides[1].length) sides = sides.map((all) => [element("div", {}, ...all)]);
  const names = [languages.source, languages.target];
  sides.forEach((side, i) => side.forEach((node) => (node.lang = names[i].code)));
  const rows = sides[0].map((left, i) => element("div", { className: "sides" }, left, sides[1][i]));
  const heading = names.map(({ name }) => element("h2", {}, name));
  hideTip();
  container.replaceChildren(element("div", { className: "sides heading" }, ...heading), ...rows);
  container.hidden = false;
}
