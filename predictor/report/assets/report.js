// Navigation, long tables and the candidate's detail view. The report can be read without them.
(() => {
  "use strict";
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const byText = new Intl.Collator(undefined, { numeric: true }).compare;
  const amount = (number) => number.toLocaleString("en");
  const ROWS_AT_A_TIME = 100;

  // Lower-case words. "1,000" is one, and an Ensembl id counts without its version.
  function wordsIn(text) {
    const plain = text.toLowerCase().replace(/\b(\d{1,3}),(?=\d{3}\b)/g, "$1").replace(/\b(ens[a-z]*\d{11})\.\d+/g, "$1");
    return plain.split(/[\s,;()|/]+/).filter(Boolean);
  }

  // "<1%" sorts just below "1%", and an empty cell below everything.
  function numberIn(text) {
    const number = parseFloat(text.replace(/[<>,]/g, "").replace("∞", "1e300"));
    const nudge = { "<": -1e-6, ">": 1e-6 }[text[0]] ?? 0;
    return Number.isNaN(number) ? -1e300 : number + nudge;
  }

  // A table that can be sorted and searched. Its later rows come as data, and become elements only once they are shown.
  // The rows that came as elements are only ever hidden on screen, so they all print.
  class Listing {
    constructor(table) {
      this.table = table;
      this.headings = [...table.tHead.rows[0].cells];
      this.box = document.querySelector(`[data-filters="${table.id}"]`);
      this.leadersOnly = document.querySelector(`[data-leaders="${table.id}"]`);
      this.firstRows = [...table.tBodies[0].rows].map((element) => ({
        element,
        texts: [...element.cells].map((cell) => cell.textContent.trim()),
        attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
      }));
      this.limit = ROWS_AT_A_TIME;
      this.connect();
    }

    get rows() {
      this.allRows ??= this.firstRows.concat(
        JSON.parse(this.table.dataset.laterRows ?? "[]").map(([cells, attributes]) => ({
          cells,
          texts: cells.map((cell) => [cell ?? ""].flat().join(" ")),
          attributes,
        })),
      );
      return this.allRows;
    }

    connect() {
      for (const heading of all("thead th", this.table)) {
        const button = document.createElement("button");
        button.type = "button";
        button.append(...heading.childNodes);
        button.addEventListener("click", () => this.sortBy(heading));
        heading.append(button);
      }
      for (const input of [this.box, this.leadersOnly]) input?.addEventListener("input", () => this.showFromTop());
      this.status = Object.assign(document.createElement("span"), { className: "found screen-only", role: "status" });
      (this.leadersOnly ?? this.box)?.closest("label").after(this.status);
      const frame = this.table.parentElement;
      frame.addEventListener("scroll", () => {
        if (frame.scrollTop + 2 * frame.clientHeight < frame.scrollHeight || this.limit >= this.rows.length) return;
        this.limit += ROWS_AT_A_TIME;
        this.show();
      });
      if (this.firstRows.length > this.limit) this.show();
    }

    sortBy(heading) {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      this.headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const compare = heading.classList.contains("number") ? (a, b) => numberIn(a) - numberIn(b) : byText;
      this.rows.sort((a, b) => sign * compare(a.texts[heading.cellIndex], b.texts[heading.cellIndex]));
      this.table.tBodies[0].append(...this.rows.flatMap((row) => row.element ?? []));
      this.showFromTop();
    }

    wordsOf(row) {
      return (row.words ??= new Set(wordsIn(row.texts.join(" "))));
    }

    // A test of whether a row has the word.
    finder(word) {
      return (row) => this.wordsOf(row).has(word);
    }

    showFromTop() {
      this.limit = ROWS_AT_A_TIME;
      this.show();
      this.table.parentElement.scrollTop = 0;
    }

    show() {
      const words = wordsIn(this.box?.value ?? "");
      const tests = words.map((word) => this.finder(word));
      if (this.leadersOnly?.checked) tests.push((row) => "data-leads" in row.attributes);
      const found = this.rows.filter((row) => tests.every((test) => test(row)));
      const shown = new Set(found.slice(0, this.limit));
      let next = null;
      for (const row of [...this.rows].reverse()) {
        if (shown.has(row) && !row.element) this.table.tBodies[0].insertBefore(this.build(row), next);
        row.element?.classList.toggle("print-only-row", !shown.has(row));
        next = row.element ?? next;
      }
      const noun = this.table.dataset.noun ?? "row";
      const count = `${amount(found.length)} of ${amount(this.rows.length)}`;
      this.status.textContent = !tests.length ? "" : found.length ? count : `No ${noun} matches. Type whole words.`;
    }

    build(row) {
      row.element = document.createElement("tr");
      Object.entries(row.attributes).forEach(([name, value]) => row.element.setAttribute(name, value));
      row.element.classList.add("screen-only");
      row.cells.forEach((content, column) => {
        const cell = row.element.appendChild(this.firstRows[0].element.cells[column].cloneNode(content === null));
        const [text, note] = [content ?? ""].flat();
        cell.append(text);
        const className = this.headings[column].dataset.noteClass;
        if (note) cell.append(" ", Object.assign(document.createElement("small"), { className, textContent: note }));
      });
      return row.element;
    }
  }

  // Candidates are also found by any of their genes, and one of them is shown in detail.
  class Candidates extends Listing {
    constructor(table) {
      super(table);
      this.geneNames = JSON.parse(table.dataset.geneNames);
      this.geneLists = JSON.parse(table.dataset.geneLists ?? "[]");
      this.detail = document.getElementById("candidate-detail");
      this.menu = document.getElementById("candidate-choice");
      this.describe(this.firstRows[0]);
      table.addEventListener("click", ({ target }) => {
        if (!target.matches("[data-shows]")) return;
        this.describe(this.rows.find((row) => row.element === target.closest("tr")));
        this.detail.focus();
      });
      this.menu?.addEventListener("change", () => {
        const row = this.rows.find((other) => other.attributes["data-id"] === this.menu.value);
        if (row) this.describe(row);
      });
    }

    // As indices into the names. Pages stored by release 0.1.0 have the first hundred in each row.
    genesOf({ attributes }) {
      if ("data-genes" in attributes) return (attributes["data-genes"].match(/\d+/g) ?? []).map(Number);
      return this.geneLists[attributes["data-list"]].slice(0, attributes["data-size"]);
    }

    wordsOf(row) {
      return (row.words ??= new Set(wordsIn([row.attributes["data-id"], ...row.texts.slice(1, -1)].join(" "))));
    }

    // A method or a gene count goes before a gene of the same name, such as PAM or the Entrez id 25.
    finder(word) {
      const inMethods = super.finder(word);
      if (this.rows.some(inMethods)) return inMethods;
      this.geneWords ??= this.geneNames.map(wordsIn);
      const isMatch = this.geneWords.map((words) => words.includes(word));
      return (row) => this.genesOf(row).some((gene) => isMatch[gene]);
    }

    describe(row) {
      const { "data-id": id, "data-title": title, "data-size": size, "data-confusion": confusion } = row.attributes;
      const names = this.genesOf(row).map((gene) => this.geneNames[gene]);
      const more = size - names.length;
      const parts = { id, title, genes: names.join(", ") + (more ? `, and ${amount(more)} more` : "") };
      all("[data-part]", this.detail).forEach((element) => (element.textContent = parts[element.dataset.part]));
      fillConfusion(this.detail.querySelector(".confusion"), confusion.split(" ").map(Number));
      all("tbody tr", this.table).forEach((other) => other.classList.toggle("is-shown", other === row.element));
      if (this.menu) this.menu.value = id;
    }
  }

  function fillConfusion(table, cells) {
    all("tbody tr", table).forEach((row, trueClass, rows) => {
      const counts = cells.slice(trueClass * rows.length, (trueClass + 1) * rows.length);
      const total = counts.reduce((sum, count) => sum + count) || 1;
      all("td", row).forEach((cell, call) => {
        cell.textContent = amount(counts[call]);
        cell.className = `${call === trueClass ? "right" : "wrong"}-${Math.ceil((3 * counts[call]) / total - 1e-6) || 0}`;
      });
    });
  }

  // Open the folds at and around the target of a link.
  function unfold(fragment) {
    const target = document.getElementById(fragment.slice(1));
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    return target;
  }

  // The last sections cannot reach the top of the window, so the line that marks the current one sinks near the end.
  function markCurrentSection(nav) {
    const links = all("a", nav);
    const toGo = document.documentElement.scrollHeight - innerHeight - scrollY;
    const line = Math.max(nav.getBoundingClientRect().bottom + 80, innerHeight - 100 - 4 * toGo);
    const isReached = (link) => document.querySelector(link.hash).getBoundingClientRect().top < line;
    const current = (scrollY && links.findLast(isReached)) || links[0];
    if (current.hasAttribute("aria-current")) return;
    links.forEach((link) => link.removeAttribute("aria-current"));
    current.setAttribute("aria-current", "location");
    nav.scrollLeft = current.offsetLeft - (nav.clientWidth - current.offsetWidth) / 2;
  }

  function unfoldForPrinting() {
    const closed = all(".report details:not([open])");
    closed.forEach((fold) => (fold.open = true));
    addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
  }

  // Without HTTPS there is no clipboard, and the text is left selected.
  async function copy(button) {
    const element = document.getElementById(button.dataset.copies);
    getSelection().selectAllChildren(element);
    const copied = await navigator.clipboard?.writeText(element.textContent).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
  }

  function start() {
    all(".report [data-sortable]").forEach((table) => new (table.id === "candidate-table" ? Candidates : Listing)(table));
    all(".report [data-copies]").forEach((button) => button.addEventListener("click", () => copy(button)));
    all(".report a[href^='#']").forEach((link) => link.addEventListener("click", () => unfold(link.hash)));
    addEventListener("hashchange", () => unfold(location.hash)?.scrollIntoView());
    unfold(location.hash)?.scrollIntoView();
    for (const nav of all(".report .contents.is-sticky")) {
      addEventListener("scroll", () => markCurrentSection(nav), { passive: true });
      markCurrentSection(nav);
    }
    addEventListener("beforeprint", unfoldForPrinting);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
