'use strict';
// Draws the dominator tree as rows of boxes, and zooms to the box that is clicked.
{
  /**
   * @typedef {object} Box
   * @property {string} name
   * @property {number} count
   * @property {number} bytes
   * @property {Box | undefined} parent
   * @property {Box[]} children
   */

  const ROW_PIXELS = 24;
  const NARROWEST_SHARE = 0.003;
  const NARROWEST_LABELLED_SHARE = 0.025;
  const picture = /** @type {HTMLElement} */ (document.getElementById('icicle'));
  const status = /** @type {HTMLElement} */ (document.getElementById('icicle-status'));

  /** @returns {Box} */
  const readTree = () => {
    /** @type {[name: string, parent: number, count: number, bytes: number][]} */
    const rows = JSON.parse(picture.dataset.boxes ?? '[]');
    /** @type {Box[]} */
    const boxes = [];
    for (const [name, parentIndex, count, bytes] of rows) {
      const box = { name, count, bytes, parent: boxes[parentIndex], children: [] };
      box.parent?.children.push(box);
      boxes.push(box);
    }
    for (const box of boxes) box.children.sort((a, b) => b.bytes - a.bytes);
    return boxes[0];
  };

  const root = readTree();

  /** @param {number} bytes */
  const spellBytes = (bytes) => {
    const units = ['B', 'KB', 'MB', 'GB', 'TB'];
    let unit = 0;
    for (; bytes >= 1000 && unit + 1 < units.length; unit++) bytes /= 1024;
    return `${bytes.toFixed(unit && bytes < 100 ? 1 : 0)} ${units[unit]}`;
  };

  /** @param {Box} box */
  const describe = (box) => {
    const share = ((100 * box.bytes) / Math.max(root.bytes, 1)).toFixed(1);
    const members = box.count > 1 ? `${box.count.toLocaleString('en')} × ` : '';
    return `${members}${box.name}: ${spellBytes(box.bytes)}, ${share}% of the heap`;
  };

  /** @param {string} name */
  const hueOf = (name) => [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 360, 7);

  /**
   * @param {Box} box
   * @param {number} row
   * @param {number} left as a share of the picture's width, like `width`
   * @param {number} width
   */
  const addButton = (box, row, left, width) => {
    const button = document.createElement('button');
    const shortName = box.name.replace(/\b(?:[a-z]\w*\.)+(?=[A-Z])/g, '');
    if (width >= NARROWEST_LABELLED_SHARE) button.textContent = `${shortName} ${spellBytes(box.bytes)}`;
    button.title = describe(box);
    Object.assign(button.style, { top: `${row * ROW_PIXELS}px`, left: `${left * 100}%`, width: `${width * 100}%` });
    button.style.setProperty('--hue', String(hueOf(box.name)));
    button.addEventListener('click', () => zoomTo(box).focus({ preventScroll: true }));
    button.addEventListener('mouseenter', () => (status.textContent = describe(box)));
    return picture.appendChild(button);
  };

  /**
   * @param {Box} box
   * @param {number} row
   * @param {number} left
   * @param {number} width
   * @returns {number} the lowest row that was drawn
   */
  const addChildren = (box, row, left, width) => {
    let lowest = row;
    for (const child of box.children) {
      const share = (width * child.bytes) / box.bytes;
      if (!(share >= NARROWEST_SHARE)) break;
      addButton(child, row + 1, left, share);
      lowest = Math.max(lowest, addChildren(child, row + 1, left, share));
      left += share;
    }
    return lowest;
  };

  /**
   * @param {Box} box
   * @returns {HTMLButtonElement}
   */
  const zoomTo = (box) => {
    /** @type {Box[]} */
    const above = [];
    for (let ancestor = box.parent; ancestor; ancestor = ancestor.parent) above.unshift(ancestor);
    picture.replaceChildren();
    above.forEach((ancestor, row) => addButton(ancestor, row, 0, 1).classList.add('above'));
    const button = addButton(box, above.length, 0, 1);
    picture.style.height = `${(addChildren(box, above.length, 0, 1) + 1) * ROW_PIXELS}px`;
    status.textContent = describe(box);
    return button;
  };

  zoomTo(root);
}
