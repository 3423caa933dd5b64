// Tells the shop which shelves were seen and clicked. Links stay plain, and a shelf that nobody
// scrolled to is not counted.
const BATCH_MS = 1500;
// Names this load of the page, within which a second click on a book is not counted.
const visit = crypto.getRandomValues(new Uint32Array(2)).join("-");
const seen = [];
let timer;

function report(event, forms, details) {
  const body = new URLSearchParams({ event, ...details, csrfmiddlewaretoken: forms[0].csrfmiddlewaretoken.value });
  for (const form of forms) body.append("shelf", form.shelf.value);
  navigator.sendBeacon("/engagement/", body);
}

function reportSeen() {
  clearTimeout(timer);
  if (seen.length) report("shown", seen.splice(0));
}

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      seen.push(target);
    }
    clearTimeout(timer);
    timer = setTimeout(reportSeen, BATCH_MS);
  },
  { rootMargin: "0px 0px -100px" },
);
for (const form of document.querySelectorAll(".opinions")) {
  if (form.shelf.value) observer.observe(form);
}
addEventListener("pagehide", reportSeen);

function clicked(event) {
  const card = event.target.closest(".card > a")?.parentElement;
  const form = card?.closest(".opinions");
  if (!form?.shelf.value || event.button > 1) return;
  const { book } = card.querySelector(".opinion").dataset;
  report("clicked", [form], { book, visit });
  sessionStorage.setItem(`shelf-${book}`, form.shelf.value);
}
document.addEventListener("click", clicked);
document.addEventListener("auxclick", clicked);

// A rating on a book's own page is owed to the shelf that led there.
export function shelfBehind(form, book) {
  return form.shelf.value || (sessionStorage.getItem(`shelf-${book}`) ?? "");
}
