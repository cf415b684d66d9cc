// Lists a page's rendered elements for ui/hierarchies.c. It keeps nothing, so it adds nothing to the heap.
// Each element gets a bit for each CSS selector that it matches. `reveal` is a row to scroll to and test for a cover, or -1.
(function (/** @type {string[]} */ selectors, /** @type {number} */ reveal) {
  const [ENABLED, CHECKED, FOCUSED, SELECTED, CLICKABLE, OFF_SCREEN] = [1, 2, 4, 8, 16, 32];
  const LONGEST_TEXT = 300;
  const CONTROLS = 'a[href],button,input,select,textarea,summary,label,[onclick],[role=button],[role=tab],[role=link]';
  /** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
  /** @typedef {{x: number, y: number, screen: Box, clip: Box, index: number}} Parent */
  /** @type {any[][]} */
  let rows = [];
  /** @type {{element: Element, x: number, y: number}[]} */
  let found = [];

  const squeeze = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim();
  const overlap = (/** @type {Box} */ a, /** @type {Box} */ b) => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });

  /** @param {any} element @returns {Node[]} */
  function childrenOf(element) {
    if (element.localName === 'iframe') return [element.contentDocument?.documentElement].filter(Boolean);
    if (element.localName === 'slot' && element.assignedNodes().length) return element.assignedNodes();
    return element.localName === 'textarea' ? [] : (element.shadowRoot ?? element).childNodes;
  }

  /** @param {any} element @param {boolean} shows */
  function flagsOf(element, shows) {
    const says = (/** @type {string} */ name) => element.getAttribute(name) === 'true';
    return (
      (element.matches(':disabled') || says('aria-disabled') ? 0 : ENABLED) |
      (element.checked === true || says('aria-checked') ? CHECKED : 0) |
      (element.getRootNode().activeElement === element ? FOCUSED : 0) |
      (element.selected === true || says('aria-selected') ? SELECTED : 0) |
      (element.matches(CONTROLS) ? CLICKABLE : 0) |
      (shows ? 0 : OFF_SCREEN)
    );
  }

  /** @param {any} element @param {Parent} parent @returns {string} its text, with that of all that it holds */
  function visit(element, parent) {
    const style = element.ownerDocument.defaultView.getComputedStyle(element);
    const isControl = element.matches(CONTROLS);
    if (style.display === 'none' || (style.opacity === '0' && !isControl)) return '';
    const rect = element.getBoundingClientRect();
    const [left, top] = [parent.x + rect.left, parent.y + rect.top];
    const whole = { left, top, right: left + rect.width, bottom: top + rect.height };
    const clip = style.position === 'fixed' ? parent.screen : parent.clip;
    const part = overlap(whole, clip);
    const shows = part.right > part.left && part.bottom > part.top;
    const isRendered =
      style.visibility === 'visible' && rect.width > 0 && rect.height > 0 && element.checkVisibility?.() !== false;
    const self = { ...parent, clip, index: isRendered ? rows.length : parent.index };
    if (style.overflow !== 'visible' && !['html', 'body'].includes(element.localName) && rect.height > 0) self.clip = part;
    if (element.localName === 'iframe') Object.assign(self, { x: left, y: top, screen: part, clip: part });
    /** @type {any[]} */
    const row = [];
    if (isRendered) {
      rows.push(row);
      found.push({ element, x: (part.left + part.right) / 2 - parent.x, y: (part.top + part.bottom) / 2 - parent.y });
    }
    let [own, all] = ['', ''];
    for (const child of childrenOf(element)) {
      const text = child.nodeType === Node.TEXT_NODE && style.visibility === 'visible' ? child.nodeValue : '';
      const inner = child.nodeType === Node.ELEMENT_NODE ? visit(child, self) : text;
      own += text;
      if (all.length <= LONGEST_TEXT) all += inner?.replace(/\s+/g, ' ');
    }
    const isField = ['input', 'textarea'].includes(element.localName);
    const value = isField && !['password', 'checkbox', 'radio'].includes(element.type) ? element.value : '';
    const isLabel = all.length <= LONGEST_TEXT && (squeeze(own) || isControl || element.childElementCount === 0);
    const text = squeeze(value || (isLabel ? all : own));
    const first = (/** @type {string[]} */ names) => names.map((name) => element.getAttribute(name)).find(Boolean) ?? '';
    const box = shows ? part : whole;
    row.push(parent.index, element.localName, first(['id', 'data-testid', 'name']), text);
    row.push(first(['aria-label', 'alt', 'title']), first(['placeholder']) || (squeeze(own) === text ? '' : squeeze(own)));
    row.push(box.left, box.top, box.right, box.bottom, flagsOf(element, shows));
    row.push(selectors.reduce((bits, selector, bit) => bits | (Number(element.matches(selector)) << bit), 0));
    return style.display === 'inline' ? all : ` ${all} `;
  }

  function survey() {
    const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    [rows, found] = [[], []];
    if (document.documentElement) visit(document.documentElement, { x: 0, y: 0, screen, clip: screen, index: -1 });
  }

  /** @returns {string | null} what a tap on the revealed element would hit in its place */
  function cover() {
    if (!found[reveal]) return null;
    const { element, x, y } = found[reveal];
    const hit = /** @type {Document} */ (element.getRootNode()).elementFromPoint(x, y);
    if (!hit || element.contains(hit) || hit.contains(element)) return null;
    // A floating label lies over its field, and a drawn checkbox over the real one.
    if (element.closest('label')?.control === hit || hit.closest('label')?.control === element) return null;
    return hit.closest(CONTROLS)?.contains(element) ? null : `<${hit.localName}${hit.id ? ` id="${hit.id}"` : ''}>`;
  }

  survey();
  if (found[reveal] && (rows[reveal][10] & OFF_SCREEN || cover())) {
    found[reveal].element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    survey();
  }
  return { width: innerWidth, height: innerHeight, place: location.href, cover: cover(), rows };
})
