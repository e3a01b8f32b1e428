// Lists other translations of a row: the model's, near matches, and what stood there before.

import { button, element } from "./dom.js";
import { adopt, current, same, words } from "./pieces.js";

const LEAST_ALIKE = 60; // percent of their words that two sources must share
const MOST = 3;

const wordsOf = (row) => new Set(words(row.source, row.codes).toLowerCase().match(/[\p{L}\p{N}]+/gu));

// Finds the confirmed rows of this job whose sources are like a row's.
function nearRows(job, row) {
  const own = wordsOf(row);
  const found = job.rows.filter((other) => other !== row && other.state === "final").map((other) => {
    const theirs = wordsOf(other);
    const score = Math.floor((200 * [...own].filter((word) => theirs.has(word)).length) / (own.size + theirs.size));
    const note = `Row ${other.index + 1}, ${score}% of its words: ${words(other.source, other.codes)}`;
    return { score, note, pieces: current(other), codes: other.codes };
  });
  return found.filter(({ score }) => score >= LEAST_ALIKE).sort((a, b) => b.score - a.score).slice(0, MOST);
}

// Shows a suggestion with those words in bold that the row does not have now.
function withNewWords(pieces, row) {
  const old = new Set(words(current(row), row.codes).split(/\s+/));
  return words(pieces, row.codes).split(/(\s+)/).map((word) => (old.has(word) || !word.trim() ? word : element("b", {}, word)));
}

// Opens the list under a row, or closes it if it is open.
export async function showSuggestions(list, row, { job, remote, table }) {
  const close = () => {
    list.replaceChildren();
    table.go(row);
  };
  if (list.childElementCount) return close();
  const seen = new Set([JSON.stringify(current(row))]);
  const items = (offers) => offers.flatMap(({ note, pieces, codes = {}, origin }) => {
    const fitted = adopt(pieces, codes, row);
    if (seen.has(JSON.stringify(fitted))) return [];
    seen.add(JSON.stringify(fitted));
    const use = button(element("span", { lang: job.about.pair[1], dir: "auto" }, ...withNewWords(fitted, row)), () => {
      if (!same(fitted, current(row))) job.change([job.edited(row, fitted, origin)]);
      close();
    });
    use.append(element("small", {}, note));
    return element("li", {}, use);
  });
  const waiting = element("li", { className: "waiting" }, "Asking the model…");
  list.replaceChildren(...items([
    ...nearRows(job, row),
    ...(row.target ? [{ note: "Before your edit", pieces: row.target, codes: row.codes }] : []),
    ...(row.earlier ? [{ note: "Before it was translated again", pieces: [row.earlier.text] }] : []),
  ]), waiting);
  list.onkeydown = (event) => {
    const next = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
    if (event.key === "Escape") close();
    else if (next) event.target.parentNode[next]?.firstElementChild?.focus();
    else return;
    event.preventDefault();
  };
  const [focused, text] = [document.activeElement, current(row)];
  try {
    const { matches, drafts, codes } = await remote.suggest(job, row);
    if (!waiting.isConnected) return;
    waiting.replaceWith(...items([
      ...matches.map(({ source, target, score, origin }) => ({ note: `${origin}, ${score}%: ${source}`, pieces: [target] })),
      ...drafts.map(({ pieces, origin }) => ({ note: origin === "memory" ? "Memory" : "Model", pieces, codes })),
    ]));
    if (!list.childElementCount) list.append(element("li", { className: "waiting" }, "There is no other translation."));
  } catch (error) {
    waiting.textContent = error.message;
  }
  // If the user has gone on typing, the next space would take a suggestion in place of their text.
  if (document.activeElement === focused && same(current(row), text)) list.querySelector("button")?.focus();
}
