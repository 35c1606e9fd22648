const { JSDOM } = require('jsdom');

const page =
  '<p>one</p><script>document.body.append(Object.assign(document.createElement("b"), { id: 1 + 1 }))</script>';
const { window } = new JSDOM(page, { runScripts: 'dangerously' });
console.log(
  window.document.body.lastChild.outerHTML,
  window.getComputedStyle(window.document.querySelector('p')).display,
);
