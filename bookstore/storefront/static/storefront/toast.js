// The line at the foot of the window that says what just happened.
const box = document.querySelector(".toast");
const LINGER_MS = 8000;
let timer;

// An action is { label, href } or { label, run }. A failure stays until it is closed.
export function toast(text, { actions = [], failed = false } = {}) {
  const offered = failed ? [...actions, { label: "Close", run() {} }] : actions;
  const words = Object.assign(document.createElement("span"), { textContent: text });
  box.replaceChildren(words, ...offered.map(control));
  box.classList.toggle("failed", failed);
  clearTimeout(timer);
  if (!failed) timer = setTimeout(closeUnlessInUse, LINGER_MS);
}

function control({ label, href, run }) {
  if (href) return Object.assign(document.createElement("a"), { textContent: label, href });
  const button = document.createElement("button");
  Object.assign(button, { textContent: label, className: "link" });
  button.addEventListener("click", () => {
    box.replaceChildren();
    run();
  });
  return button;
}

function closeUnlessInUse() {
  if (box.matches(":hover, :focus-within")) timer = setTimeout(closeUnlessInUse, LINGER_MS);
  else box.replaceChildren();
}
