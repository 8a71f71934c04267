// The types from which .ci/api-answers.mjs generates the schemas of the OpenAPI document.
import type { errorResponse } from '../../../core/plugin/http.js';
import type { AnswerOf } from '../../../pipelines/operations/index.js';
import type { ROUTES } from './routes.js';

type Route = (typeof ROUTES)[number];

/** Each route's JSON answer, by the route's name. */
export type RestAnswers = {
  [Each in Exclude<Route, { name: 'stream' }> as Each['name']]: NonNullable<Awaited<ReturnType<Each['handle']>>>;
};

type Group = AnswerOf<'compare_groups'>['groups'][number];

/** The schemas that have a name in the document. Generated clients use these names, so they must not change. */
export interface RestComponents {
  AgentChannel: RestAnswers['list_agents'][number];
  Error: ReturnType<typeof errorResponse>['body'];
  Event: RestAnswers['get_event'];
  Explanations: RestAnswers['get_explanations'];
  Exporter: RestAnswers['list_exporters'][number];
  GroupComparison: AnswerOf<'compare_groups'>;
  Import: RestAnswers['list_imports'][number];
  Median: NonNullable<Group['tokens']>;
  Overview: RestAnswers['get_overview'];
  Rate: NonNullable<Group['ok']>;
  Run: RestAnswers['list_runs'][number];
  RunComparison: AnswerOf<'compare'>;
  RunDetail: RestAnswers['get_run'];
  Session: RestAnswers['get_session'];
  Skill: RestAnswers['list_skills'][number];
  SkillReport: RestAnswers['get_skill'];
}
