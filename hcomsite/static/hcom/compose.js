// The form for a message. Its draft lasts as long as the tab, or until the server has stored it.
import { update } from "./live.js";

const MS_AFTER_TYPING = 150;
const MS_TO_ANSWER = 30_000;
const ADDRESSING = ["to", "intent", "thread", "reply_to", "question"];
const NOT_ANSWERED = "The server did not answer. Your draft is kept: send it again, and it will be stored once.";

const form = document.getElementById("compose");
const fields = form?.elements;
const part = (selector) => form.querySelector(selector);
// On /compose/ the query says whom the draft is for. Elsewhere it is only a place in a list.
const place = location.pathname + (location.pathname === "/compose/" ? location.search : "");
const storageKey = `draft ${form?.dataset.writer} ${place}`;
let blank, openQuestion, typingTimer, reachRequest;

function questionIn(page) {
  const label = page.querySelector("#compose .question");
  return { id: label.querySelector("input").value, label: label.textContent };
}

function readDraft() {
  const names = ["key", "text", "to", "intent", "thread", "reply_to"];
  return {
    values: Object.fromEntries(names.map((name) => [name, fields[name].value])),
    replyingTo: part(".replying span").textContent,
    question: questionIn(document),
    answers: fields.question.checked,
  };
}

function showDraft({ values, replyingTo, question, answers }) {
  for (const [name, value] of Object.entries(values)) fields[name].value = value;
  showParent(values.reply_to, replyingTo);
  showQuestion(question, answers);
}

function showParent(id, label) {
  fields.reply_to.value = id;
  part(".replying").hidden = !id;
  part(".replying span").textContent = label;
}

function showQuestion({ id, label }, answers) {
  fields.question.value = id;
  fields.question.checked = answers && Boolean(id);
  part(".question").hidden = !id;
  part(".question span").textContent = label;
}

// Words that are already typed never become the answer to a question that came after them.
function offerOpenQuestion() {
  const hasText = Boolean(fields.text.value);
  if (openQuestion.id === fields.question.value || (hasText && fields.question.checked)) return;
  showQuestion(openQuestion, !hasText);
}

function saveDraft() {
  const draft = readDraft();
  if (draft.values.text || draft.values.reply_to !== blank.values.reply_to) {
    sessionStorage.setItem(storageKey, JSON.stringify(draft));
  } else sessionStorage.removeItem(storageKey);
}

async function showReach() {
  reachRequest?.abort();
  reachRequest = new AbortController();
  const query = new URLSearchParams([...new FormData(form)].filter(([name]) => ADDRESSING.includes(name)));
  try {
    const response = await fetch(`/compose/reach/?${query}`, { signal: reachRequest.signal, redirect: "error" });
    if (!response.ok) throw new Error(response.statusText);
    const html = await response.text();
    if (part(".reach").innerHTML !== html) part(".reach").innerHTML = html;
  } catch (error) {
    if (error.name !== "AbortError") part(".reach").textContent = "The server cannot say now who would get this.";
  }
}

function draftChanged() {
  offerOpenQuestion();
  clearTimeout(typingTimer);
  typingTimer = setTimeout(showReach, MS_AFTER_TYPING);
  saveDraft();
}

function showFailure(...words) {
  part(".notice").replaceChildren(...words);
  part(".notice").hidden = !words.length;
}

function askToLogIn() {
  const href = `/login/?${new URLSearchParams({ next: location.pathname + location.search })}`;
  const link = Object.assign(document.createElement("a"), { href, textContent: "Log in" });
  showFailure("Not sent: you have been logged out. ", link, ", and your draft will be here.");
}

async function showSent(address) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("");
  showDraft({ ...blank, values: { ...blank.values, key, text: "" }, question: { id: "", label: "" } });
  fields.keep_secrets.checked = false;
  sessionStorage.removeItem(storageKey);
  if (address.pathname !== location.pathname) return location.assign(address);
  await update().catch(() => {});
  const message = document.querySelector(address.hash);
  if (message) return message.scrollIntoView({ block: "nearest" });
  history.pushState(null, "", address);
  location.reload();
}

async function send() {
  const response = await fetch(form.action, {
    method: "POST",
    body: new URLSearchParams(new FormData(form)),
    headers: { Accept: "application/json" },
    redirect: "manual",
    signal: AbortSignal.timeout(MS_TO_ANSWER),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (answer?.next) await showSent(new URL(answer.next, location.href));
  else if (answer?.refusal) showFailure(answer.refusal);
  else if (response?.type === "opaqueredirect" || response?.status === 403) askToLogIn();
  else if (response?.status === 400 || response?.status === 413) showFailure("Not sent: the message is too large.");
  else showFailure(NOT_ANSWERED);
}

if (form) {
  // The browser's own memory of a form would bring back the text of a message that has been sent.
  form.autocomplete = "off";
  blank = readDraft();
  openQuestion = blank.question;
  const saved = sessionStorage.getItem(storageKey);
  if (saved) {
    showDraft(JSON.parse(saved));
    draftChanged();
  }
  form.addEventListener("input", draftChanged);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = fields.text.readOnly = true;
    showFailure();
    await send().finally(() => (form.ariaBusy = fields.text.readOnly = null));
  });
  document.addEventListener("updated", (event) => {
    openQuestion = questionIn(event.detail);
    draftChanged();
  });
  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-reply]");
    if (!control || !form.checkVisibility() || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    showParent(control.dataset.reply, control.dataset.label);
    fields.text.focus();
    draftChanged();
  });
}
