// Conveniences only: every page also works without scripts.
import { clearOverrides } from "./cards.js";
import { all, reveal } from "./page.js";
import { sendInBackground } from "./uploads.js";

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

function showLocalTime(time) {
  time.title = time.textContent;
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

function revealLinkedField(event) {
  const link = event.target.closest("a[href^='#'][href$='_field']");
  if (!link) return;
  event.preventDefault();
  reveal(document.querySelector(link.hash));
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
all("time").forEach(showLocalTime);
all("[data-overrides]").forEach(clearOverrides);
all("form[data-upload]").forEach(sendInBackground);
all("form[data-check]").forEach((form) => form.addEventListener("input", () => form.classList.add("is-changed")));
document.addEventListener("click", revealLinkedField);
if (location.hash === "#outcome") addEventListener("load", () => reveal(document.getElementById("outcome")));
all("form[data-confirm]").forEach((form) =>
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault()),
);
all("[data-copy-from]").forEach((button) => button.addEventListener("click", () => copy(button)));
// A predictor file takes the place of a stored predictor.
document.getElementById("id_predictor")?.addEventListener("change", ({ target }) => {
  if (target.files.length && target.form.elements.job) target.form.elements.job.value = "";
});
