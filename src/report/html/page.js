// Sorts, filters and pages the rows that the page already holds. It makes no markup.
'use strict';

const table = /** @type {HTMLTableElement} */ (document.querySelector('table'));
const filter = /** @type {HTMLInputElement} */ (document.getElementById('filter'));
const faulty = /** @type {HTMLInputElement} */ (document.getElementById('faulty'));
const count = /** @type {HTMLElement} */ (document.getElementById('count'));
const more = /** @type {HTMLElement} */ (document.getElementById('more'));
const headings = Array.from(table.rows[0].cells);
const pageSize = Number(table.dataset.page);
const rows = Array.from(table.tBodies[0].rows, (element) => ({
  element,
  text: Array.from(element.cells, (cell) => cell.textContent).join(' ').toLowerCase(),
  isFaulty: element.querySelector('b.error, b.warning') !== null,
}));

let shown = pageSize;

/** @param {number} most */
function show(most) {
  shown = most;
  const words = filter.value.toLowerCase().split(' ');
  let matches = 0;
  for (const {element, text, isFaulty} of rows) {
    element.hidden = (faulty.checked && !isFaulty) || !words.every((word) => text.includes(word));
    element.classList.toggle('more', !element.hidden && ++matches > shown);
  }
  count.textContent = `${matches} of ${rows.length}`;
  more.hidden = matches <= shown;
}

/** @param {number} column */
function sortBy(column) {
  const sign = headings[column].getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  headings.forEach((heading) => heading.removeAttribute('aria-sort'));
  headings[column].setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
  const collator = new Intl.Collator('en', {numeric: true});
  /** @param {HTMLTableCellElement} cell */
  const keyOf = (cell) => (cell.dataset.sort || cell.textContent || '').replace(/^-1$/, '');
  const keys = new Map(rows.map((row) => [row, keyOf(row.element.cells[column])]));
  rows.sort((a, b) => sign * collator.compare(keys.get(a) || '', keys.get(b) || ''));
  table.tBodies[0].textContent = '';
  show(pageSize);
  rows.forEach((row) => table.tBodies[0].append(row.element));
}

/** @param {HTMLElement} button */
function copyRemedy(button) {
  // Unlike navigator.clipboard, this works on a page that came over plain HTTP.
  const selection = /** @type {Selection} */ (getSelection());
  selection.selectAllChildren(/** @type {Element} */ (button.previousElementSibling));
  if (document.execCommand('copy')) button.textContent = 'Copied';
}

headings.forEach((heading, column) => heading.addEventListener('click', () => sortBy(column)));
table.tBodies[0].addEventListener('click', ({target}) => target instanceof HTMLButtonElement && copyRemedy(target));
filter.addEventListener('input', () => show(pageSize));
faulty.addEventListener('input', () => show(pageSize));
more.addEventListener('click', () => show(shown * 4));
show(pageSize);
