// A link from search names the words that matched, as `mark`. They are marked, and the page opens at the first.
const words = new URLSearchParams(location.search).getAll("mark").filter(Boolean);
const escaped = (word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${words.map(escaped).join("|")})(?![\\p{L}\\p{N}])`, "gu");

function markWords() {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((one) => !one.parentElement.closest("mark, textarea, option, nav, form"))) {
    for (const match of [...text.data.matchAll(pattern)].reverse()) {
      const range = new Range();
      range.setStart(text, match.index);
      range.setEnd(text, match.index + match[0].length);
      range.surroundContents(Object.assign(document.createElement("mark"), { className: "found" }));
    }
  }
}

function showFirstMark() {
  const named = document.getElementById(location.hash.slice(1));
  const place = document.querySelector("[data-found]") ?? named ?? document;
  const first = [...place.querySelectorAll("mark.found")].find((mark) => mark.checkVisibility());
  first?.scrollIntoView({ block: "center" });
}

if (words.length) {
  markWords();
  // The browser scrolls to the address's fragment while the page loads.
  addEventListener("load", () => requestAnimationFrame(showFirstMark));
  document.addEventListener("updated", markWords);
}
