// Lists the raster images that a page shows, for images.c. It keeps nothing, adds no listener and decodes nothing.
// Images that are on their way get `patience` milliseconds.
(async function (/** @type {number} */ patience) {
  const [MOST_LEVELS, LONGEST_NAME, PAUSE] = [5, 200, 20];
  /** @typedef {{element: Element, hierarchy: string[], source: HTMLImageElement, isSprite?: boolean}} Use */
  /** @type {Use[]} */
  const uses = [];
  /** @type {Map<string, HTMLImageElement>} */
  const probes = new Map();

  /** A copy from the document's cache. Its natural size is in the file's own pixels, whatever density `srcset` gave. */
  function probe(/** @type {string} */ url, /** @type {Element} */ element) {
    const image = probes.get(url) ?? element.ownerDocument.createElement('img');
    if (!probes.has(url)) Object.assign(image, { crossOrigin: element.getAttribute('crossorigin'), src: url });
    probes.set(url, image);
    return image;
  }

  /** Of an image-set, only the one that the browser takes. */
  function backgroundsOf(/** @type {CSSStyleDeclaration} */ style) {
    const all = [...style.backgroundImage.matchAll(/url\("([^"\\]*(?:\\.[^"\\]*)*)"\)(?: ([\d.]+)(?:dppx|x))?/g)];
    const set = all.filter((match) => match[2]).sort((a, b) => Number(a[2]) - Number(b[2]));
    const taken = set.find((match) => Number(match[2]) >= devicePixelRatio) ?? set.at(-1);
    return all.filter((match) => !match[2] || match === taken).map((match) => match[1].replace(/\\(.)/g, '$1'));
  }

  /** Later classes tend to be states, such as "loaded", which would make one place several. */
  function spell(/** @type {Element} */ element) {
    const [id, first] = [element.getAttribute('id'), element.classList[0]];
    return `${element.localName}${id ? `#${id}` : first ? `.${first}` : ''}`.slice(0, LONGEST_NAME);
  }

  /** @param {any} element @returns {Element[]} */
  function childrenOf(element) {
    if (element.localName === 'iframe') return [element.contentDocument?.documentElement].filter(Boolean);
    if (element.localName === 'slot' && element.assignedNodes().length) return element.assignedElements();
    return (element.shadowRoot ?? element).children;
  }

  /** @param {any} element @param {string[]} parents */
  function visit(element, parents) {
    const style = element.ownerDocument.defaultView.getComputedStyle(element);
    if (style.display === 'none') return;
    const hierarchy = [spell(element), ...parents].slice(0, MOST_LEVELS);
    if (element.localName === 'img' && (element.currentSrc || !element.complete)) {
      const rect = element.getBoundingClientRect();
      const isPutOff = element.loading === 'lazy' && !element.complete && (rect.top > innerHeight || rect.left > innerWidth);
      if (!isPutOff) uses.push({ element, hierarchy, source: element });
    }
    const isSprite = /-[\d.]+px/.test(style.backgroundPosition);
    if (style.backgroundImage !== 'none' && element.checkVisibility?.() !== false)
      for (const url of backgroundsOf(style)) uses.push({ element, hierarchy, source: probe(url, element), isSprite });
    for (const child of childrenOf(element)) visit(child, hierarchy);
  }

  /** Without what differs between runs and users: the lab's port and folder, and any query. */
  function nameOf(/** @type {string} */ address) {
    if (address.startsWith('data:')) return `${address.slice(0, 40).split(/[;,]/)[0]} ending in ${address.slice(-24)}`;
    if (!URL.canParse(address) || address.startsWith('blob:')) return undefined;
    const url = new URL(address);
    if (url.protocol === 'file:') return url.pathname.replace(location.pathname.replace(/[^/]*$/, ''), '');
    return `${url.origin === location.origin ? '' : url.origin}${url.pathname}`.slice(0, LONGEST_NAME);
  }

  /** The larger of its box before and after transforms, since either may be in the middle of an animation. */
  function viewOf(/** @type {any} */ element) {
    const rect = element.getBoundingClientRect();
    const fills = ['html', 'body'].includes(element.localName);
    return [
      Math.max(rect.width, element.offsetWidth ?? 0, fills ? innerWidth : 0) * devicePixelRatio,
      Math.max(rect.height, element.offsetHeight ?? 0, fills ? innerHeight : 0) * devicePixelRatio,
    ];
  }

  function describe(/** @type {Use} */ { element, hierarchy, source, isSprite }) {
    const url = source.currentSrc || source.src;
    const [width, height] = source.complete ? [source.naturalWidth, source.naturalHeight] : [0, 0];
    const [view_width, view_height] = isSprite ? [width, height] : viewOf(element);
    const image = { name: nameOf(url), width, height, view_width, view_height, hierarchy };
    if (!url.startsWith('data:')) return { ...image, url: url.split('#')[0] };
    const [header] = url.split(',', 1);
    const length = url.length - header.length - 1 - (url.endsWith('==') ? 2 : Number(url.endsWith('=')));
    return { ...image, type: header.slice(5), file_bytes: header.endsWith(';base64') ? Math.floor(length * 0.75) : 0 };
  }

  const end = performance.now() + patience;
  async function settle() {
    while (performance.now() < end && uses.some((use) => !use.source.complete))
      await new Promise((resolve) => setTimeout(resolve, PAUSE));
  }

  if (document.documentElement) visit(document.documentElement, []);
  await settle();
  for (const use of uses)
    if (use.source.naturalWidth && (use.source.srcset || use.source.parentElement?.localName === 'picture'))
      use.source = probe(use.source.currentSrc, use.element);
  await settle();
  const route = /^#!?\//.test(location.hash) ? location.hash.split('?')[0] : '';
  const page = location.protocol === 'data:' ? 'data:' : nameOf(location.href);
  return { page: `${page ?? ''}${route}`, images: uses.filter((use) => use.element.isConnected).map(describe) };
})
