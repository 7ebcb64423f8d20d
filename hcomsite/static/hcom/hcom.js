// Live updates and a few conveniences. Every page works without them.
const LEAST_MS_BETWEEN_UPDATES = 750;
const RETRY_MS = 2000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Changes only what differs, so that focus, selected text and open folds survive.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  let [next, wanted] = firstToCompare(old, fresh);
  while (wanted) {
    const following = wanted.nextSibling;
    const match = counterpart(next, wanted);
    if (match) {
      while (next !== match) next = removed(next);
      morph(match, wanted);
      next = match.nextSibling;
    } else {
      old.insertBefore(wanted, next);
    }
    wanted = following;
  }
  while (next) next = removed(next);
}

// A thread's page holds its latest messages. Those that have slid off it stay for the person who is reading them.
function firstToCompare(old, fresh) {
  const oldest = old.hasAttribute("data-keeps-earlier") && fresh.querySelector(":scope > article");
  const same = oldest && old.querySelector(`:scope > #${oldest.id}`);
  return same ? [same, oldest] : [old.firstChild, fresh.firstChild];
}

function counterpart(next, wanted) {
  if (!wanted.id) return next && !next.id && next.nodeName === wanted.nodeName ? next : null;
  while (next && next.id !== wanted.id) next = next.nextSibling;
  return next;
}

function removed(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

function keepingScrollPosition(change) {
  const isInView = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  const candidates = [document.activeElement.closest("form"), ...document.querySelectorAll("[data-live] article")];
  const anchor = candidates.find((element) => element && isInView(element));
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (anchor?.isConnected && scrollY > 0) scrollBy(0, anchor.getBoundingClientRect().top - before);
}

async function update() {
  const response = await fetch(location.href, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  keepingScrollPosition(() => {
    for (const region of document.querySelectorAll("[data-live]")) {
      const counterpart = fresh.getElementById(region.id);
      if (counterpart) morph(region, counterpart);
    }
  });
}

// Listens before it updates, so that no change is missed, and ends at the next change: a busy server then does
// no work for this page while it pauses. A hidden tab lets go, because a browser has few connections to a host.
function updateUntilChange() {
  const stream = new EventSource("/changes/");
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

function replyHere(form, id, label) {
  form.elements.reply_to.value = id;
  form.querySelector(".replying").hidden = !id;
  form.querySelector(".replying span").textContent = label;
  form.elements.text.focus();
}

async function copy(button) {
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = "Copied";
  await pause(1500);
  button.textContent = "Copy";
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-reply], .copy");
  const form = document.getElementById("compose");
  if (control?.matches(".copy")) copy(control);
  else if (control && form && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    replyHere(form, control.dataset.reply, control.dataset.label);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.closest("#compose")?.requestSubmit();
});

document.documentElement.classList.toggle("can-copy", Boolean(navigator.clipboard));
if (document.querySelector("[data-live]")) stayLive();
