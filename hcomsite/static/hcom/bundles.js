// Conveniences on the pages of bundles. Each page works without them.

function filterTree(field) {
  const words = field.value.toLowerCase().split(/\s+/);
  const finder = field.closest(".file-finder");
  for (const link of finder.querySelectorAll(".file-tree a")) {
    link.hidden = !words.every((word) => link.title.toLowerCase().includes(word));
  }
  for (const folder of finder.querySelectorAll("details")) folder.open = true;
}

// The server would refuse a large file only once all of it had been sent.
function checkSize(field) {
  const isTooLarge = field.files[0]?.size > Number(field.dataset.mostBytes);
  field.setCustomValidity(isTooLarge ? field.dataset.tooLarge : "");
  if (isTooLarge) field.reportValidity();
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".file-finder input")) filterTree(target);
  if (target.matches("[data-most-bytes]")) checkSize(target);
});

// #L10 names a line, and #L10-L20 a range.
function linkedLines() {
  const [, first, last] = location.hash.match(/^#L(\d+)(?:-L(\d+))?$/) ?? [];
  return first ? [Number(first), Number(last ?? first)] : [];
}

function markLines() {
  const [first, last] = linkedLines();
  for (const line of document.querySelectorAll("#lines [id^=L]")) {
    const number = Number(line.id.slice(1));
    line.classList.toggle("linked", first <= number && number <= last);
  }
}

document.addEventListener("click", (event) => {
  if (!event.target.matches("#lines a[data-n]") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const clicked = Number(event.target.dataset.n);
  const other = (event.shiftKey && linkedLines()[0]) || clicked;
  const [first, last] = [Math.min(clicked, other), Math.max(clicked, other)];
  history.replaceState(null, "", `?lines=${first}#L${first}${last > first ? `-L${last}` : ""}`);
  markLines();
});

addEventListener("hashchange", markLines);
markLines();
document.querySelector(".linked")?.scrollIntoView();

const current = document.querySelector(".file-tree [aria-current]");
const tree = current?.closest(".file-tree");
tree?.scrollTo(0, current.offsetTop - tree.clientHeight / 2);
