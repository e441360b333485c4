'use strict';
// Draws each flame graph from the JSON beside it. A node is [name, value, children]. Recorded text is only ever set as text.
for (const figure of document.querySelectorAll('.flames')) {
  const root = JSON.parse(figure.querySelector('script').textContent);
  const canvas = figure.querySelector('.frames');
  const search = figure.querySelector('input');
  const found = figure.querySelector('output');
  const ROW = 20;
  const THINNEST = 0.001;
  // From the root to the frame that fills the width.
  let zoomed = [root];

  const amount = value => {
    const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
    return figure.dataset.unit === 'bytes'
      ? (value / 1024 ** power).toFixed(power > 0 && value < 10 * 1024 ** power ? 1 : 0) + ' ' + ['B', 'kB', 'MB', 'GB', 'TB'][power]
      : value.toLocaleString('en');
  };
  const share = value => `${amount(value)}, ${(100 * value / root[1]).toFixed(1)}%`;
  const matches = node => search.value !== '' && node[0].toLowerCase().includes(search.value.toLowerCase());
  const matched = node => matches(node) ? node[1] : node[2].reduce((sum, child) => sum + matched(child), 0);

  const addFrame = (frames, path, left, width) => {
    const node = path.at(-1);
    const frame = document.createElement('button');
    frame.textContent = width > 0.02 ? node[0] : '';
    frame.title = `${node[0]}\n${share(node[1])}`;
    frame.className = matches(node) ? 'match' : /:\d+$/.test(node[0]) ? 'java' : 'native';
    Object.assign(frame.style, {left: `${100 * left}%`, width: `${100 * width}%`, top: `${ROW * (path.length - 1)}px`});
    frame.addEventListener('click', () => {
      zoomed = path;
      draw();
    });
    frames.append(frame);
  };

  // Returns the depth of the deepest frame that was drawn.
  const addChildren = (frames, path, start) => {
    let left = start;
    let depth = path.length;
    for (const child of path.at(-1)[2]) {
      const width = child[1] / zoomed.at(-1)[1];
      // What is searched for shows however small it is.
      if (width >= THINNEST || search.value.length > 2 && matched(child) > 0) {
        addFrame(frames, [...path, child], left, width);
        depth = Math.max(depth, addChildren(frames, [...path, child], left));
      }
      left += width;
    }
    return depth;
  };

  const draw = () => {
    const frames = document.createDocumentFragment();
    zoomed.forEach((node, depth) => addFrame(frames, zoomed.slice(0, depth + 1), 0, 1));
    canvas.style.height = `${ROW * addChildren(frames, zoomed, 0)}px`;
    canvas.replaceChildren(frames);
    found.textContent = search.value === '' ? `${amount(root[1])} in all` : `${share(matched(root))} match`;
  };

  search.addEventListener('input', draw);
  draw();
}
