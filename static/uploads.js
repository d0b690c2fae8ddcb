// Forms are sent in the background, so that a large upload shows its progress and a refusal leaves the chosen files
// in place.
import { all, reveal } from "./page.js";

const POLL_MILLISECONDS = 250;

function say(form, text) {
  for (const place of all("[data-upload-status]", form)) {
    place.dataset.idle ??= place.textContent;
    place.textContent = text || place.dataset.idle;
  }
}

// Buttons are not disabled, since that would take the keyboard's focus away from them.
function setBusy(form, isBusy) {
  form.classList.toggle("is-busy", isBusy);
  say(form, isBusy ? "Working…" : "");
}

function showProblems(form, ...nodes) {
  const box = form.querySelector("[data-problems]");
  box.replaceChildren(...nodes);
  box.tabIndex = -1;
  reveal(box);
}

// The answer is this form's own page, another that has the same fields, or one that only names a field.
function copyProblems(form, page) {
  const problems = page?.querySelector("[data-problems]");
  for (const place of all(".field-problem", form)) {
    const twin = page?.querySelector(`.field-problem[data-field="${place.dataset.field}"]`);
    const isNamed = problems?.dataset.field === place.dataset.field;
    place.textContent = twin?.textContent ?? (isNamed ? "The message above is about this." : "");
    if (place.textContent) place.closest("details")?.setAttribute("open", "");
  }
  for (const link of problems ? all("a[href^='#id_']", problems) : []) {
    const field = link.getAttribute("href").replace(/^#id_|_field$/g, "");
    const place = form.querySelector(`.field-problem[data-field="${field}"]`);
    if (place) link.setAttribute("href", `#${place.closest(".field").id}`);
    else link.remove();
  }
  showProblems(form, ...(problems ? problems.childNodes : ["The server refused this. The files may be too large."]));
}

// A browser will not read a file that was saved again after it was chosen.
async function forgetChangedFiles(form) {
  const names = [];
  for (const input of all("[type=file]", form)) {
    for (const file of [...input.files]) {
      try {
        await file.slice(0, 1).arrayBuffer();
      } catch {
        names.push(file.name);
        input.value = "";
      }
    }
  }
  return names;
}

async function explainFailure(form) {
  const changed = await forgetChangedFiles(form);
  if (changed.length) showProblems(form, `${changed.join(", ")} has changed since you chose it. Choose it again.`);
  else showProblems(form, "The server could not be reached. Your choices are still here, so try again.");
}

function goTo(form, address) {
  const target = address + ("hasOutcome" in form.dataset ? "#outcome" : "");
  if (address !== location.href.split("#")[0]) return location.assign(target);
  history.scrollRestoration = "manual";
  history.replaceState(null, "", target);
  location.reload();
}

function send(form, method, address, body) {
  const request = new XMLHttpRequest();
  request.open(method, address);
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) =>
    say(form, loaded < total ? `Uploading: ${Math.floor((100 * loaded) / total)}%` : "Working…");
  request.onloadend = () => {
    const followUp = request.response?.querySelector("[data-follow-up]");
    if (followUp) {
      say(form, followUp.textContent);
      return setTimeout(send, POLL_MILLISECONDS, form, "GET", request.responseURL);
    }
    if (request.status === 200) {
      addEventListener("pagehide", () => setBusy(form, false));
      return goTo(form, request.responseURL);
    }
    setBusy(form, false);
    if (request.status) copyProblems(form, request.response);
    else explainFailure(form);
  };
  request.send(body);
}

export function sendInBackground(form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.classList.contains("is-busy")) return;
    const bytesOf = (input) => [...input.files].reduce((sum, file) => sum + file.size, 0);
    const large = all("[type=file]", form).find((input) => bytesOf(input) > input.dataset.mostBytes);
    if (large) {
      const limit = Math.round(large.dataset.mostBytes / 2 ** 30);
      const names = [...large.files].map((file) => file.name).join(" with ");
      return showProblems(form, `${names} is over the limit of ${limit} GB. Compressing it may help.`);
    }
    setBusy(form, true);
    send(form, "POST", form.getAttribute("action"), new FormData(form, event.submitter));
  });
}
