'use strict';
/* global window, document, location, MutationObserver */
// index.html?case=NAME&variant=leaky|fixed. A case mounts a view, and may return what unmounts it.
const query = new URLSearchParams(location.search);
const leaky = query.get('variant') === 'leaky';

class Product {
  constructor(id) {
    this.id = id;
    this.prices = Array.from({ length: 200 }, (_, day) => id + day / 4);
  }
}

const tooltipsByAnchor = leaky ? new Map() : new WeakMap();
const store = { storeSubscribers: new Set(), undoStates: [] };
const keptViews = [];

const CASES = {
  'window-listener'(view) {
    const fitToWindow = () => (view.style.width = `${window.innerWidth / 2}px`);
    window.addEventListener('resize', fitToWindow, true);
    return () => window.removeEventListener('resize', fitToWindow, !leaky);
  },

  interval(view) {
    const timer = setInterval(function refreshClock() {
      view.title = new Date().toISOString();
    }, 60_000);
    return () => leaky || clearInterval(timer);
  },

  observer(view) {
    const observer = new MutationObserver(function copyTheme() {
      view.className = document.documentElement.className;
    });
    observer.observe(document.documentElement, { attributes: true });
    return () => leaky || observer.disconnect();
  },

  'element-map'(view, id) {
    tooltipsByAnchor.set(view.querySelector('li'), { text: `product ${id}` });
  },

  'hidden-dialog'(view) {
    const dialog = document.body.appendChild(document.createElement('dialog'));
    dialog.append(view.querySelector('ul').cloneNode(true));
    return () => (leaky ? dialog.close() : dialog.remove());
  },

  subscription(view, id) {
    const product = new Product(id);
    const subscriber = () => product.prices.length;
    store.storeSubscribers.add(subscriber);
    return () => leaky || store.storeSubscribers.delete(subscriber);
  },

  'undo-history'(view, id) {
    store.undoStates.push({ product: new Product(id) });
    if (!leaky && store.undoStates.length > 25) store.undoStates.shift();
  },

  'kept-views'(view) {
    return () => {
      keptViews.push(view);
      if (keptViews.length > 5) keptViews.slice(1);
      if (keptViews.length > 5 && !leaky) keptViews.shift();
    };
  },
};

const main = document.querySelector('main');
const home = document.querySelector('#home');
let visits = 0;
let unmount;

window.addEventListener('hashchange', () => {
  unmount?.();
  unmount = undefined;
  if (location.hash !== '#details') return main.replaceChildren(home);
  const view = document.createElement('section');
  view.innerHTML = `<h1 id="product">Product</h1><ul>${'<li>In stock</li>'.repeat(10)}</ul>`;
  main.replaceChildren(view);
  unmount = CASES[query.get('case')](view, ++visits);
});
