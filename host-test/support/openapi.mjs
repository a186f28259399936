// Checks REST traffic from the simulator's log against GitHub's OpenAPI description.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

import Ajv from 'ajv';

const SPEC_FILE = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
const spec = JSON.parse(readFileSync(SPEC_FILE, 'utf8'), repair);

/** The description uses `nullable` in two ways that JSON Schema does not know. */
function repair(_key, node) {
  if (node?.nullable !== true) return node;
  if (node.type) return node.enum ? { ...node, enum: [...new Set([...node.enum, null])] } : node;
  const { nullable: _, ...schema } = node;
  return { anyOf: [{ type: 'null' }, schema] };
}

const formats = {
  uri: URL.canParse,
  'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/,
};
const options = { strict: false, validateSchema: false, logger: false, formats };
const bodies = new Ajv(options).addSchema({ components: spec.components }, 'github');
const queries = new Ajv({ ...options, coerceTypes: true });

const follow = (node) =>
  node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], spec)
    : node;

/** Parameters that may hold slashes. */
const SPANS = /\{(?:path|ref|branch|tree_sha)\}$/;
const routes = Object.keys(spec.paths)
  .map((template) => ({
    template,
    pattern: new RegExp(`^${template.replace(SPANS, '.*').replaceAll(/\{[^}]+\}/g, '[^/]+')}$`),
    fixed: template.replaceAll(/\{[^}]+\}/g, '').length,
  }))
  .toSorted((a, b) => b.fixed - a.fixed);

const validators = new Map();

function mismatch(schema, value) {
  if (!validators.has(schema)) {
    const linked = JSON.parse(JSON.stringify(schema).replaceAll('"#/components/', '"github#/components/'));
    validators.set(schema, bodies.compile(linked));
  }
  const validate = validators.get(schema);
  return validate(value) ? undefined : bodies.errorsText(validate.errors);
}

/** The operation that an exchange calls, with its `name`, such as `GET /user`. */
export function operationOf({ method, path }) {
  const plain = path.replace(/^\/api\/v3/, '').replace(/^\/repositories\/\d+/, '/repos/owner/repo');
  const verb = method.toLowerCase();
  const route = routes.find(({ template, pattern }) => spec.paths[template][verb] && pattern.test(plain));
  return route && { name: `${method} ${route.template}`, ...spec.paths[route.template][verb] };
}

function* requestProblems(operation, { query, body, headers }) {
  if (!headers['user-agent']) yield 'no User-Agent';
  const parameters = (operation.parameters ?? []).map(follow).filter((parameter) => parameter.in === 'query');
  const given = new URLSearchParams(query);
  for (const [name, value] of given) {
    const schema = follow(parameters.find((parameter) => parameter.name === name)?.schema);
    if (!schema) yield `unknown query parameter ${name}`;
    else if (!queries.validate(schema, value)) yield `query parameter ${name}: ${queries.errorsText()}`;
  }
  for (const { name, required } of parameters)
    if (required && !given.has(name)) yield `no query parameter ${name}`;

  const described = follow(operation.requestBody);
  const schema = described?.content['application/json']?.schema;
  if (!body) {
    if (described?.required) yield 'no request body';
  } else if (schema) {
    const value = JSON.parse(body);
    const problem = mismatch(schema, value);
    if (problem) yield `request body: ${problem}`;
    // The description allows any extra field, and GitHub would ignore a misspelt one.
    const known = follow(schema).properties;
    for (const field of known ? Object.keys(value) : [])
      if (!(field in known)) yield `unknown request field ${field}`;
  } else if (body !== '{}') {
    yield 'a request body where none is described';
  }
}

/** Any operation can answer with these, though the description lists them for only some. */
const GENERAL_STATUSES = new Set([301, 304, 307, 400, 401, 403, 404, 429]);

function* replyProblems(operation, { status, headers, body }) {
  const described = follow(operation.responses[status]);
  if (!described && !GENERAL_STATUSES.has(status)) yield `status ${status} is not described`;
  if (!headers['content-type']?.startsWith('application/json')) {
    const raw = headers['content-type']?.includes('.raw');
    if (status < 300 && described?.content && !raw) yield 'the reply is not JSON';
    return;
  }
  const schema = described?.content?.['application/json']?.schema ?? spec.components.schemas['basic-error'];
  // Where the description offers several forms of an error, every error fits all of them.
  const problem = mismatch(
    status >= 400 && schema.oneOf ? { anyOf: schema.oneOf } : schema,
    JSON.parse(body),
  );
  if (problem) yield `reply ${status}: ${problem}`;
}

const NOT_REST = /^(?:\/api)?\/graphql$|^\/[^/]+\/[^/]+\/(?:info\/refs|git-(?:upload|receive)-pack)$/;

/**
 * Returns one line for each way in which the exchanges depart from the description, so a test
 * asserts that the list is empty. GraphQL, git and the replies of injected faults are left out.
 * Pass `{ requests: false }` when the requests are wrong on purpose.
 */
export function checkAgainstOpenApi(exchanges, { requests = true } = {}) {
  return exchanges.flatMap((exchange) => {
    if (NOT_REST.test(exchange.path)) return [];
    const operation = operationOf(exchange);
    const problems = operation ? [] : ['no such operation'];
    if (operation && requests) problems.push(...requestProblems(operation, exchange));
    if (operation && exchange.response && !exchange.faulted)
      problems.push(...replyProblems(operation, exchange.response));
    return problems.map((problem) => `${exchange.method} ${exchange.path}: ${problem}`);
  });
}
