import { SaxesParser } from 'saxes';
import type { Edit } from '../core/edits.js';

/** An XML element, and where it stands in its part's text. */
export interface Element {
  /** Without the namespace's prefix, as are the attributes' names. */
  name: string;
  /** With its colon, or empty. */
  prefix: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
  start: number;
  /** Where its opening tag ends. */
  inside: number;
  end: number;
}

/** The elements at a path of names below `parent`. */
export function find(parent: Element, ...names: string[]): Element[] {
  return names.reduce(
    (found, name) => found.flatMap(({ children }) => children.filter((child) => child.name === name)),
    [parent],
  );
}

/** An element that `take` accepts is left out of the tree, so that a large part never is in memory as one. */
export function parseXml(xml: string, take?: (element: Element) => boolean): Element {
  const parser = new SaxesParser();
  const local = (name: string) => name.slice(name.indexOf(':') + 1);
  const open: Element[] = [];
  let closed: Element | undefined;
  parser.on('opentag', (tag) => {
    const element: Element = {
      name: local(tag.name),
      prefix: tag.name.slice(0, tag.name.indexOf(':') + 1),
      attributes: {},
      children: [],
      text: '',
      start: xml.lastIndexOf('<', parser.position - 1),
      inside: parser.position,
      end: parser.position,
    };
    for (const key in tag.attributes)
      if (!key.startsWith('xmlns')) element.attributes[local(key)] = tag.attributes[key];
    open.at(-1)?.children.push(element);
    open.push(element);
  });
  const addText = (text: string) => {
    if (open.length > 0) open[open.length - 1].text += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    closed = open.pop();
    if (closed) closed.end = parser.position;
    if (closed && take?.(closed)) open.at(-1)?.children.pop();
  });
  parser.write(xml).close();
  return closed as Element;
}

/** Changes an element's opening tag. */
export function retag(xml: string, { start, inside }: Element, change: (tag: string) => string): Edit {
  return { start, end: inside, text: change(xml.slice(start, inside)) };
}

export function withAttribute(xml: string, element: Element, name: string, value: string | number): Edit {
  return retag(xml, element, (tag) =>
    tag.replace(new RegExp(`\\s${name}=("[^"]*"|'[^']*')`), ` ${name}="${value}"`),
  );
}
