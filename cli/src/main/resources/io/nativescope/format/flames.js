'use strict';
// Draws each flame graph from the JSON beside it. Recorded text is only ever set as text.
const ROW = 22;
const THINNEST = 0.001;
const LETTER = 7.3;
const MATCHES_LISTED = 8;
const JAVA_FRAME = /^(?:[^\s(]*\.)?([^\s.(]+)\.([^.(]+)\((?:[^(]*?(:\d+)|[^(]*)\)$/;

// A frame's ever shorter names. The method outlasts its class, and that its package.
const spellings = name => {
  const java = JAVA_FRAME.exec(name);
  if (java) {
    const method = java[2] + (java[3] ?? '');
    return [`${java[1]}.${method}`, method.replace('<init>', 'new ' + java[1].replace(/.*\$/, ''))];
  }
  const symbol = name.replace(/ \([^(]*\)$/, '');
  const bare = symbol.replace(/(?<=[\w>])\(.*/, '');
  return name.startsWith('[') ? [name] : [name, symbol, bare, bare.replace(/.*::/, '')];
};

// The JSON has [name, width, children] for a node, and in a comparison its amounts before and after.
const readNode = ([name, width, children, before = 0, after = width], parent) => {
  const node = {name, width, before, after, parent, depth: parent ? parent.depth + 1 : 0, labels: spellings(name)};
  node.sort = name.startsWith('[') ? 'other' : JAVA_FRAME.test(name) ? 'java' : 'native';
  node.text = [name, ...node.labels].join('\n').toLowerCase();
  node.children = children.map(child => readNode(child, node));
  return node;
};

// What to search for in a line that was pasted from a finding, or from a table of sites.
const pattern = typed => {
  const wanted = typed.trim().toLowerCase().split('\n')[0]
    .replace(/ at \S+\.(?!java|kt|scala|groovy|clj)\w+:\d+$/, '')
    .replace(/, was line \d+$| via .*/, '')
    .replace(/^(?:.* )?at |^in |^which calls(?:, through \d+ more,)? /, '');
  const literal = wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // Line 17 is not line 170.
  return wanted === '' ? null : new RegExp(literal + (/:\d+$/.test(wanted) ? '(?!\\d)' : ''));
};

const isWithin = (node, outer) => node === outer || node.parent !== undefined && isWithin(node.parent, outer);
const sum = (nodes, side) => nodes.reduce((total, node) => total + node[side], 0);

class FlameGraph {
  constructor(figure) {
    const data = JSON.parse(figure.querySelector('script').textContent);
    this.compares = data.length > 3;
    this.unit = figure.dataset.unit;
    this.root = this.zoomed = this.current = readNode(data);
    [this.canvas, this.input, this.found, this.list, this.chosen] =
      ['.frames', 'input', 'output', '.matches', '.chosen code'].map(selector => figure.querySelector(selector));
    this.input.addEventListener('input', () => this.search());
    this.input.addEventListener('keydown', event => event.key === 'Enter' && this.nextMatch(event.shiftKey ? -1 : 1));
    this.canvas.addEventListener('keydown', event => this.move(event));
    addEventListener('resize', () => this.canvas.clientWidth !== this.pixels && this.draw());
    this.search();
  }

  amount(value) {
    const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
    return this.unit === 'bytes'
      ? (value / 1024 ** power).toFixed(power > 0 && value < 10 * 1024 ** power ? 1 : 0) + ' ' + ['B', 'kB', 'MB', 'GB', 'TB'][power]
      : value.toLocaleString('en');
  }

  change(by) {
    return (by < 0 ? '-' : '+') + this.amount(Math.abs(by));
  }

  figures(nodes) {
    const [before, after] = [sum(nodes, 'before'), sum(nodes, 'after')];
    return this.compares
      ? `${this.amount(before)} before, ${this.amount(after)} after, ${this.change(after - before)}`
      : `${this.amount(after)}, ${(100 * after / this.root.after).toFixed(1)}%`;
  }

  // Marks the matches and the frames above them. Only the outermost match of a stack counts.
  search() {
    const wanted = pattern(this.input.value);
    this.matches = [];
    const visit = (node, underMatch) => {
      node.matches = wanted !== null && node !== this.root && wanted.test(node.text);
      if (node.matches && !underMatch) {
        this.matches.push(node);
      }
      const below = node.children.filter(child => visit(child, underMatch || node.matches));
      node.leadsToMatch = node.matches && !underMatch || below.length > 0;
      return node.leadsToMatch;
    };
    visit(this.root, false);
    this.matches.sort((one, other) => other.width - one.width);
    if (!this.matches.every(match => isWithin(match, this.zoomed))) {
      this.zoomed = this.root;
    }
    this.isSearching = wanted !== null;
    this.list.replaceChildren(...this.matches.slice(0, MATCHES_LISTED).map(match => {
      const button = document.createElement('button');
      button.textContent = `${this.figures([match])}: ${match.labels[0]}` + (match.depth > 1 ? ` from ${match.parent.labels[0]}` : '');
      button.addEventListener('click', () => this.zoom(match, true));
      const item = document.createElement('li');
      item.append(button);
      return item;
    }));
    this.draw();
  }

  nextMatch(step) {
    if (this.matches.length > 0) {
      const index = this.matches.indexOf(this.zoomed);
      this.zoom(this.matches.at(index < 0 ? Math.min(0, step) : (index + step) % this.matches.length), false);
    }
  }

  zoom(node, takesFocus) {
    this.zoomed = this.current = node;
    this.draw();
    this.choose(node);
    if (takesFocus) {
      this.buttons.get(node).focus();
    }
  }

  // The graph is one stop for the Tab key.
  choose(node) {
    this.buttons.get(this.current)?.setAttribute('tabindex', -1);
    this.current = node;
    this.buttons.get(node).tabIndex = 0;
    this.describe(node);
  }

  describe(node) {
    this.chosen.textContent = `${node.name}  ${this.figures([node])}`;
  }

  move(event) {
    const drawn = node => this.buttons.has(node);
    const row = [...this.buttons.keys()].filter(node => node.depth === this.current.depth);
    const next = {
      ArrowUp: this.current.parent,
      ArrowDown: this.current.children.filter(drawn).sort((one, other) => other.width - one.width)[0],
      ArrowLeft: row[row.indexOf(this.current) - 1],
      ArrowRight: row[row.indexOf(this.current) + 1],
    };
    if (event.key === 'Escape') {
      this.zoom(this.root, true);
    } else if (event.key in next) {
      event.preventDefault();
      const node = next[event.key] ?? this.current;
      this.choose(node);
      this.buttons.get(node).focus();
    }
  }

  draw() {
    this.pixels = this.canvas.clientWidth;
    this.buttons = new Map();
    for (let above = this.zoomed.parent; above; above = above.parent) {
      this.addFrame(above, 0, 1);
    }
    this.canvas.style.height = `${ROW * this.addTree(this.zoomed, 0)}px`;
    const frames = document.createDocumentFragment();
    this.buttons.forEach(button => frames.append(button));
    this.canvas.replaceChildren(frames);
    this.choose(this.buttons.has(this.current) ? this.current : this.zoomed);
    this.found.textContent = this.summary();
  }

  summary() {
    if (!this.isSearching) {
      return this.compares ? this.figures([this.root]) : `${this.amount(this.root.after)} in all`;
    }
    const hidden = this.matches.filter(match => !this.buttons.has(match)).length;
    return this.matches.length === 0
      ? 'No frame in this graph matches'
      : `${this.figures(this.matches)} match` + (hidden > 0 ? `; ${hidden} of ${this.matches.length} places are outside the zoom` : '');
  }

  // Returns the number of rows down to the deepest frame that was drawn.
  addTree(node, start) {
    this.addFrame(node, start, node.width / this.zoomed.width);
    let left = start;
    let rows = node.depth + 1;
    for (const child of node.children) {
      const width = child.width / this.zoomed.width;
      // What is searched for shows however small it is.
      if (width >= THINNEST || child.leadsToMatch) {
        rows = Math.max(rows, this.addTree(child, left));
      }
      left += width;
    }
    return rows;
  }

  addFrame(node, left, width) {
    const frame = document.createElement('button');
    const letters = (width * this.pixels - 5) / LETTER;
    const by = node.after - node.before;
    const prefix = this.compares && by !== 0 ? this.change(by) + ' ' : '';
    const labels = [prefix, prefix.slice(0, 1)].flatMap(sign => node.labels.map(label => sign + label));
    frame.textContent = letters < 2 ? '' : labels.find(label => label.length <= letters) ?? labels.at(-1);
    frame.title = `${node.name}\n${this.figures([node])}`;
    frame.tabIndex = -1;
    frame.className = (!this.compares ? node.sort : by > 0 ? 'grown' : by < 0 ? 'shrunk' : 'other') + (node.matches ? ' match' : '');
    frame.style.setProperty('--share', `${100 * Math.sqrt(Math.abs(by) / node.width)}%`);
    Object.assign(frame.style, {left: `min(${100 * left}%, 100% - ${node.matches ? 8 : 0}px)`, width: `${100 * width}%`, top: `${ROW * node.depth}px`});
    frame.addEventListener('click', () => this.zoom(node, true));
    frame.addEventListener('pointerenter', () => this.describe(node));
    this.buttons.set(node, frame);
  }
}

document.querySelectorAll('.flames').forEach(figure => new FlameGraph(figure));
