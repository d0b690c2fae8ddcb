// Conveniences only: every page also works without scripts.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Follow a running job, quickly at first since most jobs take seconds.
async function followProgress(panel) {
  const started = Date.now();
  const message = document.getElementById("progress-message");
  const notice = document.getElementById("worker-notice");
  for (;;) {
    await new Promise((wake) => setTimeout(wake, Math.min(150 + (Date.now() - started) / 30, 2000)));
    try {
      const response = await fetch(panel.dataset.progress);
      if (response.status === 404) return location.reload();
      const status = await response.json();
      if (!status.active) return location.reload();
      if (message.textContent !== status.message) message.textContent = status.message;
      document.getElementById("time-left").textContent = status.time_left;
      if (status.progress) panel.querySelector("progress").value = status.progress;
      notice.textContent = status.notice;
      notice.hidden = !status.notice || status.notice === status.message;
    } catch {
      message.textContent = "The server is not answering. Your job is safe, and this page keeps trying.";
    }
  }
}

function showProblems(form, ...nodes) {
  const box = form.querySelector("[data-problems]");
  box.replaceChildren(...nodes);
  box.scrollIntoView({ block: "nearest" });
}

function copyProblems(form, page) {
  for (const place of all(".field-problem", form)) {
    place.textContent = page?.getElementById(place.id)?.textContent ?? "";
    if (place.textContent) place.closest("details")?.setAttribute("open", "");
  }
  const problems = page?.querySelector("[data-problems]");
  showProblems(form, ...(problems ? problems.childNodes : ["The server refused this. The files may be too large."]));
}

function follow(form, address) {
  if (address !== location.href.split(/[?#]/)[0]) return location.assign(address);
  history.replaceState(null, "", form.dataset.then ? `#${form.dataset.then}` : location.pathname);
  if (form.dataset.then) history.scrollRestoration = "manual";
  location.reload();
}

// Sent in the background, so that a large upload shows its progress and a refusal leaves the chosen files in place.
function upload(event) {
  event.preventDefault();
  const form = event.target;
  const large = all("[type=file]", form).find((input) => input.files[0]?.size > input.dataset.mostBytes);
  if (large) {
    const limit = Math.round(large.dataset.mostBytes / 2 ** 30);
    return showProblems(form, `${large.files[0].name} is over the limit of ${limit} GB. Compressing it may help.`);
  }
  const body = new FormData(form, event.submitter);
  const say = (text) => all("[data-upload-status]", form).forEach((place) => (place.textContent = text));
  const setBusy = (busy) => all("button", form).forEach((button) => (button.disabled = busy));
  const request = new XMLHttpRequest();
  request.open("POST", form.getAttribute("action"));
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) =>
    say(loaded < total ? `Uploading: ${Math.floor((100 * loaded) / total)}%` : "Working…");
  request.onloadend = () => {
    say("");
    if (request.status === 200) {
      addEventListener("pagehide", () => setBusy(false));
      return follow(form, request.responseURL);
    }
    setBusy(false);
    if (request.status) copyProblems(form, request.response);
    else showProblems(form, "The server could not be reached. Nothing was changed, so try again.");
  };
  setBusy(true);
  request.send(body);
}

function watchCheckForm(form) {
  form.addEventListener("change", (event) => {
    const estimate = form.querySelector("[data-estimate]");
    if (event.target.closest("[data-update-on-change]") && event.target.type !== "checkbox") {
      form.requestSubmit(form.elements.update);
    } else if (estimate && event.target.type !== "email") {
      estimate.textContent = "Your choices have changed. Update shows their effect and the new run time.";
    }
  });
}

async function copy(button) {
  const input = document.getElementById(button.dataset.copyFrom);
  input.select();
  // The clipboard API exists only over HTTPS and on the local machine.
  if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

all("[data-progress]").forEach(followProgress);
all("form[data-upload]").forEach((form) => form.addEventListener("submit", upload));
all("form[data-check]").forEach(watchCheckForm);
all("form[data-confirm]").forEach((form) =>
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault()),
);
all("[data-copy-from]").forEach((button) => button.addEventListener("click", () => copy(button)));
// A predictor file takes the place of a stored predictor.
document.getElementById("id_predictor")?.addEventListener("change", ({ target }) => {
  if (target.files.length && target.form.elements.job) target.form.elements.job.value = "";
});
