import { Composer } from './composer.ts';
import { hide, modeSwitch, surface } from './frame.ts';
import { boot, isClassic } from './setup.ts';
import { Thread } from './thread.ts';
import type { Design } from './view.ts';

/** The classic page and the shell. */
export const knownView: Design = (handlers) => {
  const main = document.querySelector('main')!;
  const thread = new Thread();
  let composer = new Composer(boot.chat ? 'thread' : 'home', handlers);
  main.append(surface(boot.chat ? thread.element : modeSwitch(), composer.form));
  return {
    get editor() {
      return composer.editor;
    },
    // The classic page keeps its composer. The shell hides the home page and builds another.
    leaveHome() {
      const home = composer.form.parentElement!;
      if (isClassic) return home.firstElementChild!.replaceWith(thread.element);
      hide(home);
      composer = new Composer('thread', handlers);
      main.append(surface(thread.element, composer.form));
    },
    setGenerating: (generating) => composer.setGenerating(generating),
    draw: (turns) => thread.draw(turns),
  };
};
