// Changes only what differs, so that focus, selected text and open folds survive.
export function morph(old, fresh) {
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
  let [next, wanted] = [old.firstChild, fresh.firstChild];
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
