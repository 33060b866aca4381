import { createHash } from 'node:crypto';
import { h, type ComponentChild } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

/** What a page has besides the report's own style and script. */
interface Additions {
  style?: string;
  script?: string;
  /** More directives of its content security policy. */
  allowed?: string;
}

/** An HTML page that may run only its own script, and by default fetch nothing. */
export function htmlDocument(title: string, body: ComponentChild[], more: Additions = {}): string {
  const script = SCRIPT + (more.script ?? '');
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = [
    `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`,
    more.allowed,
  ];
  const head = [
    h('meta', { charset: 'utf-8' }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('meta', { 'http-equiv': 'Content-Security-Policy', content: policy.filter(Boolean).join('; ') }),
    h('link', { rel: 'icon', href: 'data:,' }),
    h('title', null, title),
    h('style', { dangerouslySetInnerHTML: { __html: STYLE + (more.style ?? '') } }),
  ];
  const ending = [
    h('div', { id: 'tip', role: 'tooltip', hidden: true }),
    h('script', { dangerouslySetInnerHTML: { __html: script } }),
  ];
  const html = h('html', { lang: 'en' }, h('head', null, head), h('body', null, body, ending));
  return `<!doctype html>\n${renderToString(html)}\n`;
}
