import { phrase, type Phrase } from '../../../shared/phrases.ts';
import type { Scope } from '../../context/snapshot/scope.ts';

/** A scope in words, such as "the commits since main". Each ref and path in it goes through `show`. */
export function describeScopeWith(scope: Scope, show: (name: string) => string): Phrase {
  if (scope.audit) return phrase('audit', scope.audit.specs.map(show).join(', '));
  if (scope.document) return scope.document.file ? phrase('document', show(scope.document.path)) : phrase('given_text');
  // A topic remembers its base by the full id.
  const range = rangeOf(scope, (ref) => show(ref.replace(/^([0-9a-f]{10})[0-9a-f]{30,}$/, '$1')));
  return scope.paths ? phrase('in_paths', range, scope.paths.specs.map(show).join(', ')) : range;
}

function rangeOf(scope: Scope, name: (ref: string) => string): Phrase {
  if (scope.type === 'commit') return phrase('commit', name(scope.ref));
  if (scope.type === 'base')
    return scope.head ? phrase('commits_of', name(scope.head), name(scope.ref)) : phrase('commits', name(scope.ref));
  if (scope.type === 'staged') return phrase('staged');
  return scope.since ? phrase('since', name(scope.since)) : phrase('uncommitted');
}
