// Model-written support tickets, model-labelled.
const TOPICS = {
  billing: ['I was charged twice for', 'Please send the invoice for', 'The refund never came for'],
  bug: ['The app crashes when I open', 'An error appears on', 'Nothing loads in'],
  sales: ['What would it cost to add', 'We want a quote for', 'Can we try a demo of'],
};
const THINGS = ['the team plan', 'the mobile dashboard', 'the export feature', 'our second workspace'];

export const LABELS = Object.keys(TOPICS);

export const PROMPTS = [
  'Which team should get this ticket?',
  'Which team should answer?',
  'What is this message about?',
  'Pick the right department.',
];

/** `count` distinct rows of { text, label }. */
export function tickets(count) {
  return Array.from({ length: count }, (_, at) => {
    const label = LABELS[at % 3];
    return { text: `${TOPICS[label][Math.floor(at / 3) % 3]} ${THINGS[at % 4]} (case ${at + 100}).`, label };
  });
}

export function toCsv(rows) {
  return [
    'text,label',
    ...rows.map(({ text, label }) => `"${text.replaceAll('"', '""')}",${label}`),
    '',
  ].join('\n');
}

/** The files of a sweep over tickets: sweep.yaml and tickets.csv. */
export function ticketSweep(models, { rows = 12, task = {}, ...settings }: any = {}) {
  const routing = {
    name: 'routing',
    data: { file: 'tickets.csv' },
    labels: LABELS,
    prompts: PROMPTS,
    ...task,
  };
  return {
    'tickets.csv': toCsv(tickets(rows)),
    'sweep.yaml': { name: 'tickets', models, tasks: [routing], ...settings },
  };
}
