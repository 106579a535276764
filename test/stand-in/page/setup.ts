import type { Boot } from '../boot.ts';

const holder = document.getElementById('client-bootstrap')!;
holder.remove();

export const boot = JSON.parse(holder.textContent) as Boot;
export const { options } = boot;
export const isClassic = options.markup === 'classic';
export const isDil = options.markup === 'dil';
export const isTemporary = new URLSearchParams(location.search).get('temporary-chat') === 'true';
export const project = /^\/g\/([\w-]+)/.exec(location.pathname)?.[1] ?? null;
