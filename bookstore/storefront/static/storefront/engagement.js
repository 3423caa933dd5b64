// Tells the shop which shelves were seen and clicked. Links stay plain, and a shelf that nobody
// scrolled to is not counted.
const BATCH_MS = 1500;
const seen = [];
let timer;

function report(event, forms) {
  const body = new URLSearchParams({ event, csrfmiddlewaretoken: forms[0].csrfmiddlewaretoken.value });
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
  report("clicked", [form]);
  sessionStorage.setItem(`shelf-${card.querySelector(".opinion").dataset.book}`, form.shelf.value);
}
document.addEventListener("click", clicked);
document.addEventListener("auxclick", clicked);

// A rating on a book's own page is owed to the shelf that led there.
export function shelfBehind(form, book) {
  return form.shelf.value || (sessionStorage.getItem(`shelf-${book}`) ?? "");
}
