// The contract test kit. Each check resolves, or rejects with every broken obligation, so any test runner can call it.
export { checkAdapter } from './test-kit/adapter.js';
export { checkEngine } from './test-kit/engine.js';
export { checkExplainer } from './test-kit/explainer.js';
export { checkExporter } from './test-kit/exporter.js';
export { checkReceiver } from './test-kit/receiver.js';
export { checkRedactor } from './test-kit/redactor.js';
