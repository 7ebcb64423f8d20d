// Keeps each element that has an id and data-live current, and the reader where they are.
import { morph } from "./morph.js";

const LEAST_MS_BETWEEN_UPDATES = 750;
const RETRY_MS = 2000;
const OLDER_MESSAGES_KEPT = 20;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A list that was opened at its newest messages takes in those that arrive: "down" at its end, or "up" at its top.
const growing = document.querySelector("[data-grows]");
const grows = growing?.dataset.grows;
const moreHasCome = document.querySelector(".more-has-come");
const idOf = (message) => Number(message.id.slice(1));
const oldestFirst = () => [...growing.querySelectorAll(":scope > article")].sort((a, b) => idOf(a) - idOf(b));
let newestSeen = growing ? Math.max(0, ...oldestFirst().map(idOf)) : 0;
const unseen = () => oldestFirst().filter((message) => idOf(message) > newestSeen);

function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// The server is asked for the messages around the reader too, so that those stay, and stay current.
function addressToFetch() {
  const address = new URL(location.href);
  const messages = growing && (grows === "down" || scrollY > 0) ? oldestFirst() : [];
  if (messages.length) {
    const inView = messages.findIndex(isInView);
    const place = inView < 0 && scrollY > 0 && grows === "down" ? messages.length : inView;
    address.searchParams.set("keep", idOf(messages[Math.max(0, place - OLDER_MESSAGES_KEPT)]));
  }
  return address;
}

function showUnseen() {
  newestSeen = Math.max(newestSeen, ...unseen().filter(isInView).map(idOf));
  const count = unseen().length;
  // The server drops this mark from a list that has newer messages than it can hold.
  const andMore = growing.dataset.grows ? "" : "+";
  moreHasCome.hidden = !count;
  moreHasCome.textContent = `${count}${andMore} new message${count > 1 || andMore ? "s" : ""}`;
}

function keepingScrollPosition(change) {
  const candidates = [document.activeElement.closest("form"), ...document.querySelectorAll("[data-live] article")];
  const anchors = candidates.filter((element) => element && isInView(element));
  const before = anchors.map((anchor) => anchor.getBoundingClientRect().top);
  change();
  const kept = anchors.findIndex((anchor) => anchor.isConnected);
  if (kept >= 0 && scrollY > 0) scrollBy(0, anchors[kept].getBoundingClientRect().top - before[kept]);
}

async function fetchAndShow() {
  const response = await fetch(addressToFetch(), { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  document.querySelector(".toasts").append(...fresh.querySelectorAll(".toasts .passing"));
  keepingScrollPosition(() => {
    for (const region of document.querySelectorAll("[data-live]")) {
      const counterpart = fresh.getElementById(region.id);
      if (counterpart) morph(region, counterpart);
    }
    document.dispatchEvent(new CustomEvent("updated", { detail: fresh }));
  });
  if (growing) showUnseen();
}

// One at a time, so that an older answer never replaces a newer one.
let latestUpdate = Promise.resolve();
export const update = () => (latestUpdate = latestUpdate.then(fetchAndShow, fetchAndShow));

// Listens before it updates, so that no change is missed, and ends at the next change: a busy server then does
// no work for this page while it pauses. A hidden tab lets go, because a browser has few connections to a host.
function updateUntilChange() {
  const agent = document.querySelector("[data-transcript]")?.dataset.transcript;
  const stream = new EventSource(agent ? `/changes/?transcript=${agent}` : "/changes/");
  let updating;
  return new Promise((resolve, reject) => {
    document.onvisibilitychange = () => resolve(updating);
    stream.onerror = reject;
    stream.onmessage = () => {
      if (updating) resolve(updating);
      else updating = update().then(() => showConnection(true), reject);
    };
  }).finally(() => stream.close());
}

function showConnection(isUp) {
  document.getElementById("offline").hidden = isUp;
}

async function stayLive() {
  for (let failures = 0; ; ) {
    if (document.hidden) await new Promise((resolve) => (document.onvisibilitychange = resolve));
    const rested = pause(LEAST_MS_BETWEEN_UPDATES);
    try {
      await updateUntilChange();
      failures = 0;
      await rested;
    } catch {
      showConnection(++failures < 2);
      await pause(RETRY_MS);
    }
  }
}

if (growing) {
  addEventListener("scroll", showUnseen, { passive: true });
  moreHasCome.addEventListener("click", () => unseen()[0]?.scrollIntoView());
}
if (document.querySelector("[data-live]")) stayLive();
