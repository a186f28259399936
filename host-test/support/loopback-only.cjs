/** Refuses every connection that is not to this machine. Each test loads this, and so does each Node that it starts. */
const { BlockList, isIP, Socket } = require('node:net');

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

const isLoopback = (host) => (isIP(host) ? LOOPBACK.check(host, `ipv${isIP(host)}`) : host === 'localhost');

// HTTP, TLS, fetch and undici all connect through this method.
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { host, path } = typeof first === 'object' ? first : { host: typeof second === 'string' && second };
  if (path || !host || isLoopback(host)) return connect.apply(this, args);
  const refusal = new Error(`tests reach only loopback, and ${host} is not`);
  // Writes wait while a socket connects, so none fails before the refusal arrives.
  this.connecting = true;
  setImmediate(() => this.destroy(Object.assign(refusal, { code: 'ECONNREFUSED', syscall: 'connect' })));
  return this;
};

module.exports = { isLoopback };
