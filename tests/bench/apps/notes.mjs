import hljs from 'highlight.js/lib/common';
import { Marked } from 'marked';
import { markedHighlight } from 'marked-highlight';

const marked = new Marked(markedHighlight({ highlight: (code, language) => hljs.highlight(code, { language }).value }));
console.log(marked.parse('# Notes\n\n```python\nprint(1 + 2)\n```\n'));
