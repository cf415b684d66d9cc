'use strict';
// Keys, local times and live pages. Every page works without it.
(() => {
  const RENEW_MILLISECONDS = 2000;

  /** @param {ParentNode} root */
  function showLocalTimes(root) {
    const format = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
    for (const time of root.querySelectorAll('time')) {
      const moment = new Date(time.dateTime);
      if (Number.isNaN(moment.getTime())) continue;
      time.title = time.textContent ?? '';
      time.textContent = format.format(moment);
    }
  }

  /** @param {number} step */
  function moveThroughRows(step) {
    const rows = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('a.row'))];
    const at = rows.findIndex((row) => row === document.activeElement);
    rows[at < 0 ? 0 : Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest('input, select, textarea')) return;
    const section = /^[1-9]$/.test(event.key) ? document.querySelector(`nav a[data-key="${event.key}"]`) : null;
    if (section instanceof HTMLElement) section.click();
    if (event.key === 'j' || event.key === 'k') moveThroughRows(event.key === 'j' ? 1 : -1);
  }

  /**
   * What a link or a button leads to, by which it is found again in a renewed page.
   * @param {Element} control
   */
  function targetOf(control) {
    return control.getAttribute('href') ?? control.closest('form')?.getAttribute('action');
  }

  /**
   * @param {HTMLElement} main
   * @param {string} shown the last page that was fetched
   */
  async function renew(main, shown) {
    try {
      const response = document.hidden ? null : await fetch(location.href, { signal: AbortSignal.timeout(10000) });
      const text = response ? await response.text() : shown;
      const fresh = new DOMParser().parseFromString(text, 'text/html').querySelector('main');
      main.classList.toggle('is-stale', response?.ok === false);
      if (response?.ok && fresh && text !== shown && !String(getSelection())) {
        const focused = document.activeElement && main.contains(document.activeElement) && targetOf(document.activeElement);
        showLocalTimes(fresh);
        if (fresh.innerHTML !== main.innerHTML) main.replaceChildren(...fresh.childNodes);
        for (const control of main.querySelectorAll('a, button')) {
          if (focused && control instanceof HTMLElement && targetOf(control) === focused) control.focus({ preventScroll: true });
        }
        if (!fresh.hasAttribute('data-live')) return;
        shown = text;
      }
    } catch {
      main.classList.add('is-stale');
    }
    setTimeout(renew, RENEW_MILLISECONDS, main, shown);
  }

  showLocalTimes(document);
  document.addEventListener('keydown', onKey);
  const live = document.querySelector('main[data-live]');
  if (live instanceof HTMLElement) setTimeout(renew, RENEW_MILLISECONDS, live, '');
})();
