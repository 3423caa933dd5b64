// Saves stars and statuses without a reload. The page shows a change at once, and takes it back
// if the save fails.
import { shelfBehind } from "./engagement.js";
import { toast } from "./toast.js";

const TIMEOUT_MS = 15000;
const saved = new Map(); // By book: the opinion that the server is known to hold.
const waiting = new Map(); // By book: how many saves are under way.
let queue = Promise.resolve(); // One at a time, so that the last tap is the one that stays.
let undoLast = null;

// `change` is spelt as the server reads it: "12:stars:4.5" or "12:status:want", and for an
// undo a seal after "~" and perhaps a second change.
export function save(form, change, { undoing = false } = {}) {
  const [book, field, value] = change.split(/[:~,]/);
  const shown = widgets(book)[0]?.dataset ?? {};
  if (!waiting.get(book)) saved.set(book, { stars: shown.stars, status: shown.status });
  waiting.set(book, (waiting.get(book) ?? 0) + 1);
  show(book, { ...shown, [field]: value });
  queue = queue.then(async () => {
    try {
      const answer = await post(form, change, undoing ? "" : shelfBehind(form, book));
      saved.set(book, answer.opinion);
      sessionStorage.setItem(`opinion-${book}`, JSON.stringify(answer.opinion));
      announce(form, answer, undoing);
      tellThePage();
    } catch (error) {
      undoLast = null; // It would undo the save before this one.
      const retry = { label: "Try again", run: () => save(form, change, { undoing }) };
      const cause = error.cause ?? "Check your connection.";
      toast(`That was not saved. ${cause}`, { failed: true, actions: [retry] });
    }
    waiting.set(book, waiting.get(book) - 1);
    if (!waiting.get(book)) show(book, saved.get(book));
  });
}

// Counts and progress bars listen for this.
const tellThePage = () => document.body.dispatchEvent(new CustomEvent("opinion-saved"));

async function post(form, change, shelf) {
  const response = await fetch(form.action, {
    method: "POST",
    headers: { Accept: "application/json", "X-CSRFToken": form.csrfmiddlewaretoken.value },
    body: new URLSearchParams({ change, shelf }),
    keepalive: true,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answer = await response.json().catch(() => ({}));
  if (answer.opinion) return answer;
  throw new Error("Refused", { cause: answer.error ?? "Reload the page and try again." });
}

function announce(form, answer, undoing) {
  const undo = () => {
    undoLast = null;
    save(form, answer.undo, { undoing: true });
  };
  undoLast = undoing ? null : undo;
  const actions = undoing ? [] : [{ label: "Undo", run: undo }];
  toast(undoing ? `Undone. ${answer.message}` : answer.message, { actions: [...answer.links, ...actions] });
}

const widgets = (book) => document.querySelectorAll(`.opinion[data-book="${book}"]`);

function show(book, { stars, status }) {
  for (const widget of widgets(book)) {
    const slider = widget.querySelector("input");
    // Clear is about to be hidden, and would take the keyboard's place with it.
    if (!Number(stars) && widget.querySelector(".clear:focus")) slider.focus();
    Object.assign(widget.dataset, { stars, status });
    if (!slider.dataset.adjusting) slider.value = stars;
    for (const button of widget.querySelectorAll("[aria-pressed]")) {
      const pressed = button.className === status;
      button.setAttribute("aria-pressed", pressed);
      button.value = `${book}:status:${pressed ? "" : button.className}`;
    }
  }
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".opinions")) return;
  event.preventDefault();
  save(event.target, event.submitter.value);
});

// Back shows a page as it was, before whatever was rated on the pages after it.
addEventListener("pageshow", (event) => {
  const [navigation] = performance.getEntriesByType("navigation");
  if (!event.persisted && navigation?.type !== "back_forward") return;
  for (const { dataset } of document.querySelectorAll(".opinion")) {
    const later = sessionStorage.getItem(`opinion-${dataset.book}`);
    if (later) show(dataset.book, JSON.parse(later));
  }
  tellThePage();
});

// The Undo button is a long way off by keyboard.
export const asksToUndo = (event) => event.key === "z" && (event.ctrlKey || event.metaKey);

// On the window, so that stars which are still being set can take the key first. The last change
// may still be on its way to the server.
addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, input:not([type=range])");
  if (asksToUndo(event) && !typing && !event.defaultPrevented) queue.then(() => undoLast?.());
});
