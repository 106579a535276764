import { options, render, type VNode } from 'preact';
import { printable } from '../../shared/printable.ts';
import { connect } from './background-link.ts';
import { t } from './i18n.ts';
import { isRoomy, openOnAttention } from './route.ts';
import { forwardScrollKeys } from './scroll-keys.ts';
import { ignoreStrayInput } from './stray-input.ts';
import { App } from './views/app.tsx';

// Preact keeps a text node's text in `props`. No view can then show a character that disguises others.
const earlierHook = options.vnode?.bind(options);
options.vnode = (vnode: VNode<unknown>) => {
  if (typeof vnode.props === 'string') Object.assign(vnode, { props: printable(vnode.props) });
  earlierHook?.(vnode as VNode);
};

document.documentElement.lang = t('language');
document.documentElement.classList.toggle('roomy', isRoomy);
connect();
if (!isRoomy) openOnAttention();
ignoreStrayInput();
forwardScrollKeys();
render(<App />, document.body);
