// Finding things on a page, and bringing the user to them.
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Open every fold around an element, scroll to it, and give it or its first control the keyboard.
export function reveal(element) {
  if (!element) return;
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  const control = element.matches(".field") && element.querySelector("input:not([type=hidden]), select");
  (control || element).focus({ preventScroll: true });
  element.scrollIntoView({ block: "center" });
}
