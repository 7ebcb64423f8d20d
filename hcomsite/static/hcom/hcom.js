// Live updates and a few conveniences. Every page works without them.
import "./compose.js";
import "./marks.js";
import { pause } from "./live.js";

async function copy(button) {
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = "Copied";
  await pause(1500);
  button.textContent = "Copy";
}

document.addEventListener("click", (event) => {
  if (event.target.matches(".copy")) copy(event.target);
});

function beforeSubmitting(event) {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  // A login in another tab replaces the token that this page was drawn with.
  const token = document.cookie.match(/(?:^|; )hcom_csrf=(\w+)/)?.[1];
  const field = event.target.elements.csrfmiddlewaretoken;
  if (token && field) field.value = token;
}

document.addEventListener("submit", beforeSubmitting, { capture: true });
document.documentElement.classList.toggle("can-copy", Boolean(navigator.clipboard));
