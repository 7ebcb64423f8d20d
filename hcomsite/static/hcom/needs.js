// Home's list of what needs this person. An update moves no row: a new one goes last, and one that is over keeps its room.
import { update } from "./live.js";
import { morph } from "./morph.js";

// A tap this soon after rows have come or gone was meant for what was there before.
const MS_TO_SETTLE = 700;
// A hidden tab gets no live updates, and that is when the count in its title is of most use.
const MS_BETWEEN_HIDDEN_UPDATES = 20_000;
const MS_TO_ANSWER = 30_000;

const panel = document.getElementById("needs");
const list = panel.querySelector(".needs");
const whatOf = (row) => row.querySelector(".what");
let settling;

function settle() {
  panel.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => panel.classList.remove("settling"), MS_TO_SETTLE);
}

function showFresh(page) {
  document.title = page.title;
  panel.hidden = page.getElementById("needs").hidden;
  for (const row of list.querySelectorAll(".need:not(.done)")) {
    const fresh = page.getElementById(row.id);
    row.classList.toggle("over", !fresh);
    if (fresh) morphAtSameHeight(whatOf(row), whatOf(fresh));
  }
  const added = [...page.querySelectorAll(".need")].filter((row) => !document.getElementById(row.id));
  for (const row of added) {
    row.inert = true;
    setTimeout(() => (row.inert = false), MS_TO_SETTLE);
  }
  list.append(...added);
}

function morphAtSameHeight(what, fresh) {
  const { height } = what.getBoundingClientRect();
  morph(what, fresh);
  if (what.getBoundingClientRect().height !== height) what.style.height = `${height}px`;
}

function tidy({ keepTyped }) {
  for (const row of list.querySelectorAll(".over, .done")) {
    const isTypedIn = !row.matches(".done") && [...row.querySelectorAll("textarea")].some((field) => field.value);
    if (!(keepTyped && isTypedIn)) row.remove();
  }
  settle();
}

// Returns why it failed, if it did. Each answer is safe to send again.
async function post(form, button) {
  const response = await fetch(button.getAttribute("formaction") ?? form.action, {
    method: "POST",
    body: new URLSearchParams(new FormData(form, button)),
    headers: { Accept: "application/json" },
    signal: AbortSignal.timeout(MS_TO_ANSWER),
  }).catch(() => null);
  if (response && new URL(response.url).pathname === "/login/") return "Not sent: you have been logged out.";
  if (response?.ok) return "";
  const answer = await response?.json().catch(() => null);
  return answer?.refusal ?? "The server did not take it. Try again, or reload the page.";
}

list.addEventListener("submit", async (event) => {
  const [form, row] = [event.target, event.target.closest(".need")];
  const isCalledOff = event.defaultPrevented;
  event.preventDefault();
  if (isCalledOff || form.ariaBusy) return;
  form.ariaBusy = true;
  const failure = await post(form, event.submitter);
  form.ariaBusy = null;
  row.querySelector(".outcome").textContent = failure || `${event.submitter.dataset.done}.`;
  if (!failure) {
    row.classList.remove("over");
    row.classList.add("done");
    whatOf(row).style.height = "";
  }
  settle();
  update().catch(() => {});
});

panel.querySelector(".tidy").addEventListener("click", () => {
  tidy({ keepTyped: false });
  update().catch(() => {});
});
// At another width, a height that was held could hide the end of a command.
let width = innerWidth;
addEventListener("resize", () => {
  if (width !== innerWidth) for (const what of list.querySelectorAll(".what")) what.style.height = "";
  width = innerWidth;
});
document.addEventListener("updated", (event) => showFresh(event.detail));
document.addEventListener("visibilitychange", () => document.hidden && tidy({ keepTyped: true }));
setInterval(() => document.hidden && update().catch(() => {}), MS_BETWEEN_HIDDEN_UPDATES);
