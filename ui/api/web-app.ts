// Serves the prebuilt web app.
import express, { type Request, type RequestHandler, Router } from 'express';
import { errorResponse } from '../../core/plugin/http.js';
import { packageFile } from '../../core/util/package-files.js';
import { send } from './send.js';

/** Names and paths in the page are untrusted. Even taken for markup, they could run, style and load nothing. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
  "require-trusted-types-for 'script'",
].join('; ');

const HEADERS = {
  'Content-Security-Policy': POLICY,
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

/** The page is given for any address that a browser opens outside the API: the app has the list of views. */
const wantsPage = (request: Request): boolean =>
  (request.method === 'GET' || request.method === 'HEAD') &&
  !/^\/(api|assets)(\/|$)/.test(request.path) &&
  (request.path === '/' || request.accepts('json', 'html') === 'html');

/** Mount it last. */
export function webApp(root = packageFile('dist/ui/web')): Router {
  // An asset's name holds a hash of its content.
  const assets = express.static(`${root}/assets`, {
    immutable: true,
    maxAge: '1y',
    index: false,
    redirect: false,
    setHeaders: (response) => response.set(HEADERS),
  });
  const page: RequestHandler = (request, response, next) => {
    if (!wantsPage(request)) return next();
    const headers = { ...HEADERS, 'Cache-Control': 'no-cache' };
    return response.sendFile('index.html', { root, headers }, (error) => {
      if (error && !response.headersSent)
        send(response, errorResponse(404, 'The web app is not built.', '`npm run build` builds it.'));
    });
  };
  return Router().use('/assets', assets).use(page);
}
