/** The two real DSHs that tests run, and how a test talks to each one's web server. */
import { join } from 'node:path';
import { ROOT } from './paths.mjs';

export const DSH = {
  version: '0.2.1rc2',
  script: join(ROOT, 'target', 'dsh-0.2.1rc2', 'runtime-bootstrap.mjs'),
  rpc: (service, method, request) => [`${service}/${method}`, { args: { request } }],
};

export const OLDEST_DSH = {
  version: '0.1.0-rc.8',
  script: join(ROOT, 'host-test', 'dsh', 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js'),
  rpc: (service, method, request) => [`${service}.${method}`, request],
};
