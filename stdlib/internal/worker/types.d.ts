import type { kLink } from 'internal/worker/clone';
import type { ProgramSlots } from 'internal/worker/settings';

export type Link = InstanceType<typeof import('internal/worker/link').Link>;

/** A MessagePort. Its class is a function, so TypeScript cannot infer it. */
export interface Port extends InstanceType<typeof import('internal/web/node_event_target').NodeEventTarget>, Slotted {
  [kLink]: Link;
  close(callback?: () => void): void;
  hasRef(): boolean;
  postMessage(value: unknown, transfer?: unknown): void;
  ref(): void;
  start(): void;
  unref(): void;
}
export type PortPair = { port1: Port; port2: Port };

/** How an object of the stdlib travels: the module that revives it, and what it is made from. */
export type Description = { module: string; data: unknown };

export type Program = { code?: string; path?: string; stdlib?: string; url?: string; wantsDebugger?: boolean };

export interface WorkerOptions extends ProgramSlots, Partial<Slotted> {
  argv?: unknown[] | null;
  env?: Record<string, unknown> | symbol | null;
  eval?: boolean;
  execArgv?: string[];
  name?: string;
  resourceLimits?: Record<string, number | undefined>;
  stderr?: boolean;
  stdin?: boolean;
  stdout?: boolean;
  trackUnmanagedFds?: boolean;
  transferList?: unknown[];
  workerData?: unknown;
}

/** The first message to a worker. */
export interface Introduction {
  hasChannel: boolean;
  identity: Partial<typeof import('internal/worker/thread').thread>;
  isCaptured: boolean[];
  program: Program;
  tracksFds: boolean;
}

type Packed = import('internal/worker/errors').Packed;
export type ToWorker = ['question', text: string] | ['stdin', chunk: Uint8Array | null] | ['resume', fd: number];
export type ToParent =
  | [kind: 'online', _?: undefined, _?: undefined]
  | [kind: 'taken', _?: undefined, _?: undefined]
  | [kind: 'error', thrown: Packed, _?: undefined]
  | [kind: 'answer', question: number, value: unknown]
  | [kind: 'refusal', question: number, thrown: Packed]
  | [kind: 'full', fd: number, _?: undefined]
  | [kind: 'output', fd: 1 | 2, chunk: string | Uint8Array];
