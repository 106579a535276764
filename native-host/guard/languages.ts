const CODE = new RegExp(
  `\\.(?:${`js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi ipynb rb php pl pm lua r jl go rs zig c h cc cpp cxx hpp m mm
    swift java kt kts scala groovy gradle clj cs fs vb dart ex exs erl hs ml nim sol sh bash zsh fish ps1 psm1 bat cmd sql
    tf nix mk cmake asm s`.replaceAll(/\s+/g, '|')})$|(?:^|/)(?:Makefile|Dockerfile|Jenkinsfile|Rakefile|Gemfile)$`,
  'i',
);

export const isCodeName = (path: string): boolean => CODE.test(path);

/** A script that a shell reads, which is also how people keep variables. */
export const isShellName = (path: string): boolean => /\.(?:sh|bash|zsh|fish|ps1|bat|cmd)$/i.test(path);
