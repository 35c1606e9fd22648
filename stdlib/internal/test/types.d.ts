import type { Readable } from 'internal/streams/types';

export type Test = InstanceType<typeof import('internal/test/test').Test>;
export type Session = InstanceType<typeof import('internal/test/session').Session>;
export type Journal = InstanceType<typeof import('internal/test/journal').Journal>;
export type Location = { line?: number; column?: number; file?: string };
export type Limits = { timeout?: number; signal?: Signal };
export type Expectation = { label: string | true; match?: unknown };
export type TestFailure = CodedError & { failureType?: string };

export interface TestOptions extends Limits {
  concurrency?: number | boolean;
  expectFailure?: Expectation;
  only?: boolean;
  plan?: number;
  /** Set for a file that runs in a process of its own. */
  relayed?: InstanceType<typeof import('internal/test/child').RelayedFile>;
  skip?: string | boolean;
  tags?: string[];
  todo?: string | boolean;
}

/** What run() and the flags ask for, checked and with its defaults. */
export interface Settings extends Limits {
  argv?: string[];
  branchCoverage: number;
  concurrency?: number | boolean;
  coverage?: boolean;
  coverageExcludeGlobs: string[];
  coverageIncludeAll?: boolean;
  coverageIncludeGlobs: string[];
  cwd: string;
  env?: Record<string, string | undefined>;
  execArgv?: string[];
  files?: string[];
  forceExit?: boolean;
  functionCoverage: number;
  globPatterns?: string[];
  globalSetupPath?: string;
  inspectPort?: number | (() => number);
  isChild?: boolean;
  isolation: string;
  lineCoverage: number;
  only?: boolean;
  randomSeed?: number;
  randomize?: boolean;
  rerunFailuresFilePath?: string;
  shard?: { index: number; total: number };
  summaryFile?: string;
  testNamePatterns: Array<string | RegExp>;
  testSkipPatterns: Array<string | RegExp>;
  testTagFilters: string[];
  watch?: boolean;
  preload?(): Promise<void>;
  setup?(stream: Readable): unknown;
}

export type RunOptions = Partial<Settings>;

export interface TestIdentity extends Location {
  name: string;
  nesting: number;
  parentId?: number;
  tags?: string[];
  testId?: number;
  type?: string;
}

export interface TestResult extends TestIdentity {
  classname?: string;
  details: { duration_ms: number; error?: TestFailure; passed?: boolean; passed_on_attempt?: number; type?: string };
  expectFailure?: string | boolean;
  skip?: string | boolean;
  testNumber?: number;
  todo?: string | boolean;
}

export type CoverageKind = 'Line' | 'Branch' | 'Function';
export type Shares = Record<`total${CoverageKind}Count` | `covered${CoverageKind}${'Count' | 'Percent'}`, number>;
export type Hit = { line: number; count: number };

export interface FileCoverage extends Shares {
  branches: Hit[];
  functions: Array<Hit & { name: string }>;
  lines: Hit[];
  path: string;
}

export interface CoverageSummary {
  files: FileCoverage[];
  thresholds: Record<string, number>;
  totals: Shares;
  workingDirectory: string;
}

type Message = Location & { message: string; nesting: number; level?: string; data?: unknown };

export interface EventData {
  'test:complete': TestResult;
  'test:coverage': { nesting: number; summary: CoverageSummary };
  'test:dequeue': TestIdentity;
  'test:diagnostic': Message;
  'test:enqueue': TestIdentity;
  'test:fail': TestResult;
  'test:files': { paths: string[] };
  'test:interrupted': { tests: TestIdentity[] };
  'test:log': Message;
  'test:pass': TestResult;
  'test:plan': Location & { nesting: number; count: number };
  'test:rerun': { entry: [key: string, pass: import('./reruns').Pass] };
  'test:start': TestIdentity;
  'test:stderr': { file: string; message: string };
  'test:stdout': { file: string; message: string };
  'test:summary': { success: boolean; counts: Record<string, number>; duration_ms: number; file?: string };
  /** These two come with no data. */
  'test:watch:drained': object;
  'test:watch:restarted': object;
}

export type TestEvent = {
  [Type in keyof EventData]: { type: Type; data: EventData[Type] & { entryFile?: string } };
}[keyof EventData];

export type MockOptions = { getter?: boolean; setter?: boolean; times?: number };

export interface ModuleMockOptions {
  cache?: boolean;
  defaultExport?: unknown;
  exports?: Record<string, unknown>;
  namedExports?: object;
}

/** test() or suite(). Its variants, the hooks and the module's other exports are properties of it. */
export type Declarer = { (...args: unknown[]): Promise<unknown>; [name: string]: unknown };
