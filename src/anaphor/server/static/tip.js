// What a pronoun refers to, and the odds of each form.

import { byId, element } from "./dom.js";

const tip = byId("tip");
const GAP = 8; // pixels

export function hideTip() {
  tip.hidden = true;
  for (const node of document.querySelectorAll(".lit, .antecedent")) {
    node.classList.remove("lit", "antecedent");
    node.removeAttribute("aria-describedby");
  }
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
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = box.bottom + GAP + tip.offsetHeight <= clientHeight;
  const top = fitsBelow ? box.bottom + GAP : Math.max(0, box.top - GAP - tip.offsetHeight);
  const left = Math.max(GAP, Math.min(box.left, clientWidth - tip.offsetWidth - GAP));
  Object.assign(tip.style, { left: `${scrollX + left}px`, top: `${scrollY + top}px` });
}

// `pronouns` are the nodes of its two sides.
export function attachTip(finding, pronouns, antecedent) {
  for (const node of pronouns) {
    const show = () => {
      hideTip();
      for (const other of pronouns) other.classList.add("lit");
      antecedent?.classList.add("antecedent");
      node.setAttribute("aria-describedby", "tip");
      explain(finding, node);
    };
    for (const event of ["mouseenter", "focus"]) node.addEventListener(event, show);
    node.addEventListener("blur", hideTip);
    // After a tap, a browser may say that its mouse has left.
    node.addEventListener("mouseleave", () => document.activeElement === node || hideTip());
  }
}
