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

/** The start of a graph's evaluation. A root that the launch has linked itself has another list of dependencies. */
export interface ImportedGraph {
  dependencies: AnyRecord[] | undefined;
  stretches: Stretch[];
}

/** What has to run at launch: filenames, URLs and records. */
export type Left = Set<string | AnyRecord>;

/** How to make a subtree. */
export interface Plan {
  name: string;
  /** False if it has failed. If it returns a function, nothing that is kept may hold that. */
  load(): unknown;
  keep?(subtree: Subtree): void;
  discard?(): void;
  /** The nearest ancestor that the build has made. */
  parent?: CommonJs;
  sourceModules?: number;
  onlyLinks?: boolean;
  /** Without what was left when it failed. */
  isTriedAgain?: boolean;
  /** One of the stdlib's, which is not adopted but stays. */
  isLazyValue?: boolean;
}
