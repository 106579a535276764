const CODE = new RegExp(
  `\\.(?:${`js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi ipynb rb php pl pm lua r jl go rs zig c h cc cpp cxx hpp m mm
    swift java kt kts scala groovy gradle clj cs fs vb dart ex exs erl hs ml nim sol sh bash zsh fish ps1 psm1 bat cmd sql
    tf nix mk cmake asm s`.replaceAll(/\s+/g, '|')})$|(?:^|/)(?:Makefile|Dockerfile|Jenkinsfile|Rakefile|Gemfile)$`,
  'i',
);

export const isCodeName = (path: string): boolean => CODE.test(path);

/** A script that a shell reads, which is also how people keep variables. */
export const isShellName = (path: string): boolean => /\.(?:sh|bash|zsh|fish|ps1|bat|cmd)$/i.test(path);

/** `.env.go` may be source, or the variables of a Go service. */
export const mayListVariables = (path: string): boolean => /\.env\.(?:[^/]*\.)?\w+$/i.test(path) && isCodeName(path);

/** Whether a text begins as an environment file does. */
export const listsVariables = (text: string): boolean =>
  /^(?:export )?[A-Z][A-Z\d_]*=/.test(/^[ \t\ufeff]*([^\s#].*)/m.exec(text)?.[1] ?? '');
