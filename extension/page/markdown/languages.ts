const RENAMED: Record<string, string> = {
  'c++': 'cpp',
  'c#': 'csharp',
  'f#': 'fsharp',
  'objective-c': 'objectivec',
  'visual basic': 'vb',
  'protocol buffers': 'protobuf',
};

const KNOWN = new Set(
  `ada assembly astro awk bash batch c clojure cmake cobol coffeescript crystal css csv cuda d dart diff docker dockerfile
  dotenv elixir elm erlang fish fortran gdscript gherkin glsl go gradle graphql groovy handlebars haskell hcl html http ini
  java javascript jinja js json json5 jsonc jsx julia kotlin latex less lisp lua make makefile markdown matlab mermaid mysql nginx
  nim nix ocaml pascal perl php postgresql powershell prisma prolog properties protobuf py python r racket regex ruby rust sass
  scala scheme scss sh shell solidity sql sqlite svelte svg swift tcl terraform tex toml ts tsx typescript verilog vhdl vim vue
  wasm xml yaml zig zsh`.split(/\s+/),
);

export function isLanguageName(label: string): boolean {
  const name = label.toLowerCase();
  return KNOWN.has(name) || Object.hasOwn(RENAMED, name) || /^(?:(?:plain ?)?text|code|纯文本)$/.test(name);
}

/**
 * A code block's header shows a display name, the fence's own word, or "plain text" in the page's language.
 * Only the first two name a language.
 */
export function languageOfLabel(label: string): string {
  const name = label.toLowerCase();
  if (Object.hasOwn(RENAMED, name)) return RENAMED[name] as string;
  const isFenceWord = /^[a-z][a-z\d+#.-]*$/.test(label) && !/^(?:plain|plaintext|code)$/.test(label);
  return KNOWN.has(name) || isFenceWord ? name : '';
}
