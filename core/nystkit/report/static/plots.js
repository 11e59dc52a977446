// Draws each plot when it comes into view, and again when its width changes or the page is printed.

const PLOT_CONFIG = {
  displaylogo: false,
  modeBarButtons: [["toImage", "autoScale2d"]],
  toImageButtonOptions: { format: "svg", filename: "figure" },
  typesetMath: false,
  showTips: false,
};

const painters = new Map();

/** Text that plotly shows as it is. */
function plain(text) {
  return String(text).replace(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function plot(element, data, layout, config = {}) {
  const size = { width: element.clientWidth, height: element.clientHeight };
  Plotly.react(element, data, Object.assign(layout, size), { ...PLOT_CONFIG, ...config });
}

function paintIfStale(element) {
  const painter = painters.get(element);
  const size = `${element.clientWidth} ${element.clientHeight}`;
  if (!element.clientWidth || painter.size === size) return;
  const first = !painter.size;
  painter.size = size;
  painter.paint();
  if (first) painter.listen?.();
}

/** Draw a plot again because its content changed. One that is yet to be seen waits until then. */
function repaint(element) {
  const painter = painters.get(element);
  if (painter.size) painter.paint();
}

const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => paintIfStale(target)));
const arrivals = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && resizes.observe(target)),
  { rootMargin: "300px" },
);

/** `paint` draws into the element. `listen` runs once, after the first drawing. */
function addPlot(element, paint, listen) {
  painters.set(element, { paint, listen, size: null });
  arrivals.observe(element);
}

// A browser lays a page out for paper without running scripts, so take on its width beforehand.
addEventListener("beforeprint", () => {
  document.documentElement.classList.add("paper");
  for (const element of painters.keys()) {
    paintIfStale(element);
    if (element.clientWidth) resizes.observe(element);
  }
});
addEventListener("afterprint", () => document.documentElement.classList.remove("paper"));

async function setUpFigure(script) {
  const element = script.parentElement.querySelector(".plot");
  const figure = await readData(script);
  if (figure.layout.scene) addTurningPlot(element, figure);
  else addPlot(element, () => plot(element, figure.data, figure.layout));
}

/** Choosing a trace in one section chooses it in every section that has figures of it. */
function setUpTabs() {
  const buttons = [...document.querySelectorAll(".tabs button")];
  const groupsOf = (button) => [...button.closest("section").querySelectorAll(".figures[data-place]")];
  const markShown = () => {
    for (const button of buttons) {
      const shown = groupsOf(button).find((group) => !group.hidden);
      button.setAttribute("aria-pressed", shown.dataset.place === button.dataset.place);
    }
  };
  for (const clicked of buttons) {
    clicked.addEventListener("click", () => {
      const { place } = clicked.dataset;
      const top = clicked.getBoundingClientRect().top;
      for (const button of buttons.filter((other) => other.dataset.place === place)) {
        for (const group of groupsOf(button)) group.hidden = group.dataset.place !== place;
      }
      scrollBy(0, clicked.getBoundingClientRect().top - top);
      markShown();
    });
  }
  markShown();
}
