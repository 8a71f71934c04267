// Formats an exporter's health for `sri status`.
import { plural } from '../../../core/util/lists.js';
import type { ExporterHealth } from '../../../pipelines/export/health.js';
import { color, plain } from '../terminal.js';
import { whenWords } from './words.js';

export function healthWords(health: ExporterHealth): string {
  const { status, sent, pending, open, refused, rejected, last_success_at, last_error, retry_at } = health;
  const { server } = health;
  const counts = [
    `${plural(sent, server ? 'event' : 'run')} sent${server ? ` to ${plain(server)}` : ''}${last_success_at ? ` (last ${whenWords(last_success_at)})` : ''}`,
    pending > 0 && `${pending} pending`,
    open > 0 && `${open} in an open turn`,
    refused > 0 && `${refused} refused`,
    rejected > 0 && `${plural(rejected, server ? 'event' : 'span')} rejected`,
  ].filter(Boolean);
  const state = { idle: 'idle', ok: color.green('ok'), failing: color.red('failing') }[status];
  const failure =
    status === 'failing' && last_error
      ? ` ${plain(last_error.message)}${retry_at ? ` Next try from ${whenWords(retry_at)}.` : ''}`
      : '';
  const removal = status === 'failing' && !health.configured ? ' `sri export --otlp URL --remove` removes it.' : '';
  return `${plain(health.exporter)}${health.configured ? '' : ' (by `sri export`)'}: ${state}, ${counts.join(', ')}.${failure}${removal}`;
}
