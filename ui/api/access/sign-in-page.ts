// The sign-in page, the only one served without a token. The page needs no other file and runs no script.
import { createHash } from 'node:crypto';
import type { Response } from 'express';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { display: grid; place-items: center; min-height: 100vh; margin: 0;
  color: light-dark(#1b1b22, #ececf1); background: light-dark(#f4f4f6, #0c0c0f) }
main { box-sizing: border-box; width: min(26rem, 92vw); padding: 2rem; border-radius: 12px;
  border: 1px solid light-dark(#e5e5ea, #27272f); background: light-dark(#fff, #141418) }
h1 { margin: 0 0 1.25rem; font-size: 1.25rem }
form { display: grid; gap: .5rem }
input, button { padding: .55rem .75rem; border: 1px solid light-dark(#cbcbd4, #41414c); border-radius: 8px; font: inherit }
button { margin-top: .5rem; border: 0; color: #fff; background: #5753d6; font-weight: 600; cursor: pointer }
p { margin: 1.25rem 0 0; color: light-dark(#5f606d, #9e9fad); font-size: 13px }
code { white-space: nowrap }
[role=alert] { margin: 0; color: light-dark(#c2222c, #ff8589) }
`;

const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');

function sendPage(response: Response, title: string, content: string): void {
  response.set({ 'Content-Security-Policy': POLICY, 'Cache-Control': 'no-store' }).type('html');
  response.send(`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${STYLE}</style>
<main><h1>${title}</h1>${content}</main></html>`);
}

/** The form posts to its own address, which keeps `next` out of the page. `error` is never a caller's text. */
export const sendSignIn = (response: Response, error?: string): void =>
  sendPage(
    response,
    'Sign in to sri',
    `<form method="post"><label for="token">Viewer token</label>
<input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
${error ? `<p role="alert">${error}</p>` : ''}<button>Sign in</button></form>
<p>Whoever runs this service makes one with <code>sri token create NAME --role viewer</code>.</p>`,
  );

/** A token's name has no character that HTML would read. */
export const sendSignedIn = (response: Response, name: string): void =>
  sendPage(
    response,
    `Signed in as ${name}`,
    '<form method="post" action="/sign-out"><button>Sign out</button></form><p><a href="/">Back to the runs</a></p>',
  );
