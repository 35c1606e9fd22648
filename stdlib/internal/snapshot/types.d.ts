import type { AnyRecord } from 'internal/modules/esm/types';
import type { CommonJs, Parent } from 'internal/modules/types';

/** A CommonJS module that is part of the way through its top level. */
export type Parked = [steps: Generator, module: CommonJs];

/** What the build knows of a value that only the launch has. */
export interface About {
  cause: string | { variable: string } | undefined;
  guess: number;
  isClock?: boolean;
  /** Known to be a string that is not empty. */
  isFilledText?: boolean;
  isRarelyEqual?: boolean;
  items?: unknown[];
}

/** Modules that the build has linked or evaluated out of order. Its number leads to its facts. */
export interface Subtree {
  number: number;
  name: string;
  guards: string;
  unknowns: Array<import('./redo').Unknown>;
  effects: Array<() => void>;
}

export interface RequiredSubtree extends Subtree {
  first: CommonJs;
  /** Who must load it, from the parent up: filenames, and last perhaps a module that the build has made. */
  ancestors: Array<string | CommonJs>;
}

/** Some ES modules that are next to each other in the order of evaluation. */
export interface Stretch {
  records: AnyRecord[];
  subtree: Subtree | undefined;
}

/** The loaders call these before they do the same themselves. */
export interface Adopter {
  load(filename: string, parent: Parent): CommonJs | undefined;
  link(url: string): void;
  evaluate(root: AnyRecord): void;
}
