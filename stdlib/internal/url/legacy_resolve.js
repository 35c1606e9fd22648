'use strict';
// url.resolve(). In a URL without slashes, such as mailto:a@b, the host counts as the first segment of the path.

/** @typedef {Record<string, any>} Url */

/** @type {(url: Url) => string[]} */
const segmentsOf = (url) => (url.pathname ? url.pathname.split('/') : []);

/** @type {(target: Url, source: Url, names: string[]) => void} */
function copy(target, source, names) {
  for (const name of names) target[name] = source[name];
}

/** @param {Url} url */
function updatePath(url) {
  url.path = url.pathname === null && url.search === null ? null : `${url.pathname ?? ''}${url.search ?? ''}`;
}

/** @type {(url: Url, host: string | undefined) => void} */
function setHostFromSegment(url, host) {
  const parts = host?.indexOf('@') > 0 ? host.split('@') : [url.auth, host];
  url.auth = parts[0];
  url.hostname = url.host = parts[1];
}

/** @type {(segments: string[], host: string) => void} */
function prependHost(segments, host) {
  if (segments[0] === '') segments[0] = host;
  else segments.unshift(host);
}

/** @type {(segments: string[], keepParents: boolean) => string[]} */
function removeDots(segments, keepParents) {
  const parents = [];
  const kept = [];
  for (const segment of segments) {
    if (segment !== '.' && segment !== '..') kept.push(segment);
    else if (segment === '..' && kept.pop() === undefined && keepParents) parents.push(segment);
  }
  return parents.concat(kept);
}

/** @type {(url: Url, reference: Url) => void} Both have slashes, and different protocols. */
function switchProtocol(url, reference) {
  let { host, pathname } = reference;
  if (!host && reference.protocol !== 'file:') {
    const segments = (pathname ?? '').replace(/^\/+/, '').split('/');
    host = segments.shift();
    pathname = `${segments[0] === '' && segments.length > 1 ? '' : '/'}${segments.join('/')}`;
  }
  copy(url, reference, ['protocol', 'search', 'query', 'auth', 'port']);
  url.pathname = pathname;
  url.host = host || '';
  url.hostname = reference.hostname || host;
  url.slashes ||= reference.slashes;
  if (pathname || url.search) updatePath(url);
}

/** @type {(url: Url, reference: Url, isOpaque: boolean) => void} */
function mergePaths(url, reference, isOpaque) {
  let segments = segmentsOf(url);
  const added = segmentsOf(reference);
  let { host, hostname, auth } = reference;
  const replacesPath = Boolean(host) || reference.pathname?.[0] === '/';
  const wasRooted = replacesPath || url.pathname?.[0] === '/' || Boolean(url.host && reference.pathname);
  let isRooted = wasRooted;
  if (isOpaque) {
    if (url.host) prependHost(segments, url.host);
    Object.assign(url, { host: '', hostname: '', port: null });
    if (reference.protocol) {
      if (host) prependHost(added, host);
      host = hostname = null;
      url.auth = null;
    }
    isRooted &&= added[0] === '' || segments[0] === '';
  }

  if (replacesPath) {
    if (typeof host === 'string') {
      if (url.host !== host) url.auth = null;
      copy(url, reference, ['host', 'port']);
    }
    if (typeof hostname === 'string') {
      if (url.hostname !== hostname) url.auth = null;
      url.hostname = hostname;
    }
    segments = added;
  } else if (added.length > 0) {
    segments = segments.slice(0, -1).concat(added);
  } else if (typeof reference.search === 'string') {
    if (isOpaque) setHostFromSegment(url, segments.shift());
    copy(url, reference, ['search', 'query']);
    return updatePath(url);
  }
  if (replacesPath || added.length > 0) copy(url, reference, ['search', 'query']);
  if (segments.length === 0) {
    url.pathname = null;
    url.path = url.search ? `/${url.search}` : null;
    return;
  }

  const last = segments.at(-1);
  const endsInFolder = last === '' || ((url.host || host || segments.length > 1) && (last === '.' || last === '..'));
  segments = removeDots(segments, !wasRooted);
  if (isRooted && segments[0] !== '') segments.unshift('');
  if (endsInFolder && !segments.join('/').endsWith('/')) segments.push('');
  const startsAtRoot = segments[0] === '';
  if (isOpaque) setHostFromSegment(url, startsAtRoot ? '' : (segments.shift() ?? ''));
  if (!startsAtRoot && (isRooted || (url.host && segments.length > 0))) segments.unshift('');
  url.pathname = segments.length > 0 ? segments.join('/') : null;
  updatePath(url);
  url.auth = auth || url.auth;
  url.slashes ||= reference.slashes;
}

/**
 * Changes `url` into the URL that `reference` names when read at it.
 * @type {(url: Url, reference: Url, slashedProtocols: Set<string>) => void}
 */
function applyReference(url, reference, slashedProtocols) {
  url.hash = reference.hash;
  if (reference.href === '') return;
  const { protocol } = url;
  if (reference.slashes && !reference.protocol) {
    Object.assign(url, reference, { protocol });
    if (slashedProtocols.has(protocol) && url.hostname && !url.pathname) url.path = url.pathname = '/';
  } else if (!reference.protocol || reference.protocol === protocol) {
    mergePaths(url, reference, Boolean(protocol) && !slashedProtocols.has(protocol));
  } else if (slashedProtocols.has(reference.protocol)) {
    switchProtocol(url, reference);
  } else {
    Object.assign(url, reference);
  }
}

module.exports = { applyReference };
