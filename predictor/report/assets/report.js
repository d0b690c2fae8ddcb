// Sorting, filtering and the candidate's detail view. The report is complete without them.
(() => {
  "use strict";
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const rowsOf = (table) => [...table.tBodies[0].rows];
  const byText = new Intl.Collator(undefined, { numeric: true }).compare;

  // "<1%" sorts just below "1%", and an empty cell below everything.
  function numberIn(text) {
    const number = parseFloat(text.replace(/[<>,]/g, "").replace("∞", "1e300"));
    const nudge = { "<": -1e-6, ">": 1e-6 }[text[0]] ?? 0;
    return Number.isNaN(number) ? -1e300 : number + nudge;
  }

  function sortBy(table, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    all("[aria-sort]", table).forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = heading.classList.contains("number") ? (a, b) => numberIn(a) - numberIn(b) : byText;
    const keyed = rowsOf(table).map((row) => [row.cells[heading.cellIndex].textContent.trim(), row]);
    keyed.sort((a, b) => sign * compare(a[0], b[0]));
    table.tBodies[0].append(...keyed.map(([, row]) => row));
  }

  function makeSortable(table) {
    for (const heading of all("thead th", table)) {
      const button = document.createElement("button");
      button.type = "button";
      button.append(...heading.childNodes);
      button.addEventListener("click", () => sortBy(table, heading));
      heading.append(button);
    }
  }

  function genesOf(table, row) {
    table.geneNames ??= JSON.parse(table.dataset.geneNames ?? "[]");
    return row.dataset.genes ? row.dataset.genes.split(" ").map((index) => table.geneNames[index]) : [];
  }

  function searchText(table, row) {
    const cells = [...row.cells].map((cell) => cell.textContent);
    return [...cells, ...genesOf(table, row)].join(" ").toLowerCase();
  }

  const showAllRows = (frame) => frame.classList.add("is-in-use");

  function filter(id) {
    const table = document.getElementById(id);
    showAllRows(table.parentElement);
    const words = document.querySelector(`[data-filters="${id}"]`).value.toLowerCase().split(/\s+/);
    const leadersOnly = document.querySelector(`[data-leaders="${id}"]`)?.checked;
    for (const row of rowsOf(table)) {
      row.searchText ??= searchText(table, row);
      row.hidden = !words.every((word) => row.searchText.includes(word)) || (leadersOnly && !("leads" in row.dataset));
    }
  }

  function fillConfusion(table, cells) {
    rowsOf(table).forEach((row, trueClass, rows) => {
      const counts = cells.slice(trueClass * rows.length, (trueClass + 1) * rows.length);
      const total = counts.reduce((sum, count) => sum + count) || 1;
      all("td", row).forEach((cell, call) => {
        cell.textContent = counts[call].toLocaleString("en");
        cell.className = `${call === trueClass ? "right" : "wrong"}-${Math.ceil((3 * counts[call]) / total - 1e-6) || 0}`;
      });
    });
  }

  function showCandidate(table, row) {
    const detail = document.getElementById("candidate-detail");
    const genes = genesOf(table, row);
    const more = row.dataset.size - genes.length;
    const parts = { ...row.dataset, genes: genes.join(", ") + (more ? `, and ${more.toLocaleString("en")} more` : "") };
    all("[data-part]", detail).forEach((element) => (element.textContent = parts[element.dataset.part]));
    fillConfusion(detail.querySelector(".confusion"), row.dataset.confusion.split(" ").map(Number));
    rowsOf(table).forEach((other) => other.classList.toggle("is-shown", other === row));
    const choice = document.getElementById("candidate-choice");
    if (choice) choice.value = row.dataset.id;
    return detail;
  }

  function connectCandidates(table) {
    showCandidate(table, rowsOf(table)[0]);
    table.addEventListener("click", (event) => {
      if (event.target.matches("[data-shows]")) showCandidate(table, event.target.closest("tr")).focus();
    });
    document.getElementById("candidate-choice")?.addEventListener("change", (event) => {
      const row = rowsOf(table).find((other) => other.dataset.id === event.target.value);
      if (row) showCandidate(table, row);
    });
  }

  // Without HTTPS there is no clipboard, and the text is left selected.
  async function copy(button) {
    const element = document.getElementById(button.dataset.copies);
    getSelection().selectAllChildren(element);
    const copied = await navigator.clipboard?.writeText(element.textContent).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
  }

  function start() {
    all(".report [data-sortable]").forEach(makeSortable);
    all(".report [data-filters], .report [data-leaders]").forEach((input) =>
      input.addEventListener("input", () => filter(input.dataset.filters ?? input.dataset.leaders)),
    );
    all(".report .is-long").forEach((frame) => frame.addEventListener("scroll", () => showAllRows(frame)));
    all(".report [data-copies]").forEach((button) => button.addEventListener("click", () => copy(button)));
    all("#candidate-table").forEach(connectCandidates);
    addEventListener("beforeprint", () => all(".report details:not(:has(form))").forEach((part) => (part.open = true)));
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
