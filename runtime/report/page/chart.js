// Charts are drawn at their size on screen, so that their text is never scaled.

const charts = [];

/** Holds the SVG that `draw(width)` returns. Returns {node, redraw()}. */
function chart(draw) {
  const node = html('div', {class: 'chart'});
  const made = {
    node,
    width: 0,
    redraw() {
      made.width = node.clientWidth;
      if (made.width > 0) refill(node, draw(made.width));
    },
  };
  charts.push(made);
  return made;
}

function fitCharts() {
  for (const made of charts) {
    if (made.node.clientWidth !== made.width) made.redraw();
  }
}

const pathThrough = (points) =>
  'M' + points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L');

/** Axes for a share from 0 to 1 against a budget from `least` to 1, which is logarithmic. */
class BudgetPlot {
  constructor(width, height, least, label) {
    Object.assign(this, {least, left: 42, right: width - 14, top: 22, bottom: height - 22});
    this.node = svg('svg', {width, height, role: 'img', 'aria-label': label});
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      const y = this.y(share);
      this.add(
        svg('line', {class: 'grid', x1: this.left, x2: this.right, y1: y, y2: y}),
        svg('text', {x: this.left - 8, y: y + 4, 'text-anchor': 'end'}, `${100 * share}%`),
      );
    }
    const factors = this.x(1) - this.x(0.1) > 150 ? [1, 0.5, 0.2] : [1];
    for (let decade = 1; decade >= least * 0.999; decade /= 10) {
      for (const share of factors.map((factor) => factor * decade)) {
        if (share < least * 0.999) continue;
        const x = this.x(share);
        this.add(
          svg('line', {class: 'grid', x1: x, x2: x, y1: this.top, y2: this.bottom}),
          svg(
            'text',
            {x: Math.min(x, width - 16), y: height - 5, 'text-anchor': 'middle'},
            budgetText(share),
          ),
        );
      }
    }
  }

  add(...nodes) {
    this.node.append(...nodes);
  }

  x(budget) {
    const along = 1 - Math.log(clamp(budget, this.least, 1)) / Math.log(this.least);
    return this.left + along * (this.right - this.left);
  }

  y(share) {
    return this.bottom - share * (this.bottom - this.top);
  }

  /** The budget under a pointer event. */
  budgetAt(event) {
    const x = event.clientX - this.node.getBoundingClientRect().left;
    return this.least ** (1 - clamp((x - this.left) / (this.right - this.left), 0, 1));
  }

  /** Points are [budget, share]. */
  path(points) {
    return pathThrough(points.map(([budget, share]) => [this.x(budget), this.y(share)]));
  }

  curve(tone, points) {
    this.add(svg('path', {class: `curve ${tone}`, d: this.path(points)}));
  }

  area(tone, outline) {
    this.add(svg('path', {class: `area ${tone}`, d: this.path(outline)}));
  }

  /** A labelled upright line. The label goes to the side that has room, or else to `side`. */
  mark(tone, budget, label, side = 'middle') {
    const x = this.x(budget);
    const room = 6.5 * label.length;
    const anchor = x > this.right - room ? 'end' : x < room ? 'start' : side;
    this.add(
      svg(
        'g',
        {class: `mark ${tone}`},
        svg('line', {x1: x, x2: x, y1: this.top - 4, y2: this.bottom}),
        svg(
          'text',
          {
            x,
            y: anchor === side || side === 'middle' ? 12 : this.bottom - 8,
            'text-anchor': anchor,
          },
          label,
        ),
      ),
    );
  }

  /** An upright line with a dot for each [tone, share], in place of the last such. */
  cursor(budget, dots) {
    const x = this.x(budget);
    this.cursorNode?.remove();
    this.cursorNode = svg(
      'g',
      {},
      svg('line', {class: 'cursor', x1: x, x2: x, y1: this.top, y2: this.bottom}),
      dots.map(([tone, share]) =>
        svg('circle', {class: `dot ${tone}`, cx: x, cy: this.y(share), r: 4}),
      ),
    );
    this.add(this.cursorNode);
  }
}

/** The corners of a staircase through points of [budget, share], from `least` to a budget of 1. */
function staircase(least, points) {
  const corners = [[least, 0]];
  for (const [budget, share] of points) corners.push([budget, corners.at(-1)[1]], [budget, share]);
  return [...corners, [1, corners.at(-1)[1]]];
}

/** A slider under a BudgetPlot, with `steps` steps. */
const slider = (label, steps, oninput) =>
  html('input', {type: 'range', min: 0, max: steps, 'aria-label': label, oninput});
