/** The engine, and the parts from which a front door outside DSH is made. */
export { consentingInAdvance, type Door } from './engine/door.ts';
export { type Config, Engine, type Outcome } from './engine/engine.ts';
export { ToolError } from './errors.ts';
export { localFiles } from './system/files.ts';
export { dshHome } from './system/home.ts';
export { localSecrets } from './system/secrets.ts';
export { viaFetch, viaNodeHttp } from './system/transports.ts';
