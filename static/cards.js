// Picking another card clears the folded fields that carry over and would override it. Picking the first card again
// brings them back. Without scripts, the server clears them.
import { all } from "./page.js";

function setCleared(control, isCleared) {
  if (control.name === "drop") control.checked = isCleared;
  else if (control.type === "checkbox") control.checked = !isCleared && control.defaultChecked;
  else if (control.options) control.value = isCleared ? "" : control.querySelector("[selected]").value;
  else control.value = isCleared ? "" : control.defaultValue;
}

export function clearOverrides(note) {
  const cards = note.closest("fieldset");
  const lead = note.querySelector("[data-overrides-lead]");
  const usualLead = lead.textContent;
  const fields = new Set(all("a", note).map((link) => document.querySelector(link.hash)));
  fields.forEach((field) => field.addEventListener("input", () => fields.delete(field)));
  const marker = { type: "hidden", name: "cleared", value: note.dataset.overrides };
  cards.append(Object.assign(document.createElement("input"), marker));
  cards.addEventListener("change", ({ target }) => {
    const isOther = !target.defaultChecked;
    for (const field of fields) {
      all("select, [type=text], [type=checkbox]", field).forEach((control) => setCleared(control, isOther));
    }
    lead.textContent = isOther ? "Cleared below, so that this card applies:" : usualLead;
  });
}
