/** A CommonJS module that is part of the way through its top level. */
export type Parked = [steps: Generator, module: import('internal/modules/types').CommonJs];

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
