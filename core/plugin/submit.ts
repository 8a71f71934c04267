// Stores the records that were pushed to a receiver, such as those of one HTTP request.
import type { Format } from './adapter.js';
import type { Feed, Intake } from './receiver.js';

/** Records of one format that are read together. `push` gives them to the feed. */
export interface Submission {
  format: Format<unknown>;
  push(feed: Feed): void;
}

/**
 * Resolves once all are durable, to the number of events that each one's source gained. Acknowledge only then.
 *
 * @example
 * await submit(intake, 'POST /notes', [{ format, push: (feed) => feed.push(record, arrival) }]);
 */
export async function submit(intake: Intake, uri: string, submissions: Iterable<Submission>): Promise<number[]> {
  const feeds: Feed[] = [];
  for (const submission of submissions) {
    const feed = intake.open(submission.format, uri, 'append');
    submission.push(feed);
    feeds.push(feed);
    await feed.advance();
  }
  return Promise.all(feeds.map((feed) => feed.commit()));
}
