import { execFileSync } from 'node:child_process';
import which from 'which';

const PACKAGES = ['texlive-latex-base', 'texlive-latex-recommended', 'lmodern', 'poppler-utils'];

/** Puts pdflatex and pdftotext on the PATH, from Debian's or Ubuntu's packages where they are missing. */
export function installTex() {
  if (['pdflatex', 'pdftotext'].every((program) => which.sync(program, { nothrow: true }))) return;
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true }))
    throw new Error(`Install pdflatex and pdftotext, which Debian has in ${PACKAGES.join(', ')}.`);
  const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } } as const;
  execFileSync('apt-get', ['update', '-qq'], options);
  execFileSync('apt-get', ['install', '-qq', '-y', '--no-install-recommends', ...PACKAGES], options);
}
