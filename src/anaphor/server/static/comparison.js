// Both texts side by side, with their marks, findings, fixes and the user's edits.
// The server's spans count code points, not UTF-16 units.

import { element } from "./dom.js";
import { attachTip } from "./tip.js";

const holds = (span, at) => span && span[0] <= at && at <= span[1];

// One text, and the nodes that stand for its marked words.
class Side {
  constructor(text) {
    this.characters = Array.from(text);
    this.marks = new Map(); // by where they start
  }

  slice(start, end) {
    return this.characters.slice(start, end).join("");
  }

  mark([start, end], className) {
    if (!this.marks.has(start)) this.marks.set(start, { end, node: element("span") });
    const found = this.marks.get(start);
    if (className !== "mention") found.end = end;
    found.node.textContent = this.slice(start, found.end);
    found.node.classList.add(className);
    return found.node;
  }

  *nodes([start, end]) {
    const plain = (a, b) => this.slice(a, b).replace(/\r\n?/g, "\n");
    for (let at = start; at < end; at++) {
      if (!this.marks.has(at)) continue;
      yield plain(start, at);
      yield this.marks.get(at).node;
      start = Math.max(at + 1, this.marks.get(at).end);
      at = start - 1;
    }
    yield plain(start, end);
  }
}

export class Comparison {
  // `takesFixes` says whether fixes start as taken. `changed` is called after every change.
  constructor(answer, languages, takesFixes, changed) {
    Object.assign(this, { answer, languages, changed });
    this.sides = answer.texts.map((text) => new Side(text));
    this.newline = answer.texts[1].match(/\r\n|\r(?![^]*\n)/)?.[0] ?? "\n";
    this.rows = answer.rows.map((spans) => ({ spans, notes: [], typed: null }));
    this.flags = [];
    answer.mentions.forEach((spans, i) => spans.forEach((s) => this.sides[i].mark(s, "mention")));
    for (const finding of answer.pronouns) this.addPronoun(finding);
    for (const fix of answer.fixes) this.ownerOf(fix)?.fixes.push(fix);
    for (const flag of this.flags) this.addFlag(flag, takesFixes);
    for (const { at, rule, message } of answer.findings) {
      this.rowAt(at)?.notes.push(element("li", {}, element("b", {}, rule), ` ${message}`));
    }
  }

  rowAt(at) {
    const rows = this.rows;
    const own = rows.find(({ spans }) => holds(spans[1], at));
    return own ?? rows.findLast(({ spans }) => spans[1]?.[0] <= at) ?? rows[0];
  }

  addPronoun(finding) {
    const [source, target] = this.sides;
    const nodes = [source.mark(finding.source_span, "pronoun"), target.mark(finding.span, "pronoun")];
    nodes[1].tabIndex = 0;
    attachTip(finding, nodes, finding.antecedent_span && source.mark(finding.antecedent_span, "mention"));
    if (finding.flagged) {
      nodes[1].classList.add("flagged");
      this.flags.push({ finding, row: this.rowAt(finding.span[0]), fixes: [], box: null });
    }
  }

  // A fix may also change a possessive, which goes with the nearest mended pronoun.
  ownerOf([start]) {
    const distance = ({ finding }) => Math.abs(finding.span[0] - start);
    return this.flags.filter(({ finding }) => finding.fixed).sort((a, b) => distance(a) - distance(b))[0];
  }

  addFlag(flag, isTaken) {
    const change = `“${flag.finding.found}” should be “${flag.finding.suggested}”`;
    const note = element("li", {}, element("b", {}, "pronouns"), " ");
    flag.row.notes.push(note);
    if (!flag.fixes.length) {
      note.classList.add("unfixed");
      return note.append(`${change}. Not fixed: other words may have to change too.`);
    }
    flag.box = element("input", { type: "checkbox", checked: isTaken });
    note.append(element("label", {}, flag.box, ` Fix: ${change}`));
    const apply = () => {
      for (const [start, end, word] of flag.fixes) {
        const node = this.sides[1].mark([start, end], "fixable");
        node.classList.toggle("fixed", flag.box.checked);
        if (flag.box.checked) node.textContent = word;
      }
    };
    flag.box.addEventListener("change", () => {
      apply();
      this.changed();
    });
    apply();
  }

  // Each column is whole in the document's order, so that a selection stays inside it.
  render(container) {
    const columns = this.languages.map(({ code, name }, side) => {
      const column = element("div", { className: "column", lang: code }, element("h2", {}, name));
      this.rows.forEach((row, i) => {
        const cell = element("div", { className: side ? "target" : "source" });
        for (const node of row.spans[side] ? this.sides[side].nodes(row.spans[side]) : []) {
          cell.append(node);
        }
        cell.style.order = 3 * i + side + 1;
        column.append(cell);
        if (side && row.spans[1]) this.watch(row, cell);
      });
      return column;
    });
    container.replaceChildren(...columns);
    this.rows.forEach(({ notes }, i) => {
      if (!notes.length) return;
      container.appendChild(element("ul", { className: "findings" }, ...notes)).style.order = 3 * i + 3;
    });
  }

  watch(row, cell) {
    row.cell = cell;
    cell.addEventListener("input", () => {
      // A browser ends the text with a line break of its own, so that the caret can stand there.
      row.typed = cell.innerText.replace(/\n$/, "").replaceAll("\n", this.newline);
      for (const { box } of this.flags.filter((flag) => flag.row === row)) if (box) box.disabled = true;
      this.changed();
    });
  }

  setEditable(isEditable) {
    const cells = this.rows.flatMap(({ cell }) => cell ?? []);
    for (const cell of cells) cell.contentEditable = isEditable ? "plaintext-only" : "inherit";
  }

  // What the user has typed in a row already holds the fixes that were taken there.
  edits() {
    const typed = this.rows.filter((row) => row.typed !== null);
    const taken = this.flags.filter(({ box, row }) => box?.checked && row.typed === null);
    const edits = [...typed.map((row) => [...row.spans[1], row.typed]), ...taken.flatMap((f) => f.fixes)];
    return edits.sort((a, b) => a[0] - b[0]);
  }

  text() {
    let [text, at] = ["", 0];
    for (const [start, end, replacement] of this.edits()) {
      text += this.sides[1].slice(at, start) + replacement;
      at = end;
    }
    return (text + this.sides[1].slice(at)).replaceAll("\ufffc", "");
  }

  summary() {
    const fixed = this.flags.filter(({ box }) => box?.checked).length;
    const others = this.answer.findings.length;
    const parts = [];
    if (this.flags.length) parts.push(`Pronouns: ${this.flags.length} flagged, ${fixed} fixed.`);
    if (others) parts.push(`${others} ${parts.length ? "other " : ""}finding${others > 1 ? "s" : ""}.`);
    return parts.join(" ");
  }
}
