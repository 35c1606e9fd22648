// What every stdlib module is given, and the engine's globals that TypeScript's own library lacks.
declare var exports: Record<string, unknown>;
/** An id that is written out has its module's type. One that is computed may give anything. */
declare var require: { (id: string): any; loader: StdlibLoader; substitutes: Map<string, object> };
declare var global: typeof globalThis;
declare var process: Process;

interface StdlibLoader {
  loadBinding(name: string): object;
  forget(id: string): boolean;
  load(id: string): { exports: unknown };
  loadedBinding<Name extends keyof Bindings>(name: Name): Bindings[Name] | undefined;
  loadedIds(): Iterable<string>;
}

/** As much of it as the stdlib uses. */
declare namespace WebAssembly {
  type Entry = { name: string; kind: string };
  class Module {
    constructor(bytes: Binary, options?: object);
    static exports(module: Module): Entry[];
    static imports(module: Module): Array<Entry & { module: string }>;
  }
  class Instance {
    constructor(module: Module, imports?: object);
    readonly exports: Record<string, unknown>;
  }
  class Global {
    value: unknown;
  }
  class Memory {
    readonly buffer: ArrayBuffer;
    readonly [Symbol.toStringTag]: string;
  }
  class LinkError extends Error {}
  function compile(bytes: Binary, options?: object): Promise<Module>;
  function instantiate(bytes: Binary, imports?: object): Promise<{ module: Module; instance: Instance }>;
  function validate(bytes: Binary): boolean;
}

interface ErrorConstructor {
  captureStackTrace(target: object, above?: unknown): void;
  prepareStackTrace?: (error: Error, sites: CallSite[]) => unknown;
  stackTraceLimit: number;
}

interface CallSite {
  getColumnNumber(): number;
  getEnclosingColumnNumber(): number;
  getEnclosingLineNumber(): number;
  getFileName(): string | undefined;
  getFunctionName(): string | null;
  getLineNumber(): number;
  getMethodName(): string | null;
  getScriptNameOrSourceURL(): string | undefined;
  getTypeName(): string | null;
  isAsync(): boolean;
  isConstructor(): boolean;
  isEval(): boolean;
  isToplevel(): boolean;
}

// Shapes that most modules use. An area's own are in its types.d.ts.

/** An error that may have a code. A module that reads other details than a system call's adds them to its type. */
interface CodedError extends Error {
  code?: string;
  errno?: number;
  syscall?: string;
  path?: string;
}

/** A function that works as a class, and may also be called on the object that a subclass is making. */
interface FunctionClass<T, Parameters extends unknown[] = []> {
  new (...args: Parameters): T;
  (this: object, ...args: Parameters): void;
  prototype: T;
}

/** Each event has its own arguments. */
type Listener = (...args: any[]) => unknown;
type EventName = string | symbol;

interface Emitter<Given = Listener | Function> {
  /** A name maps to one listener, or to a list of several. */
  _events: Record<EventName, Listener | Listener[] | undefined>;
  _eventsCount: number;
  _maxListeners: number | undefined;
  addListener(name: EventName, listener: Given): this;
  emit(name: EventName, ...args: unknown[]): boolean;
  eventNames(): EventName[];
  getMaxListeners(): number;
  listenerCount(name: EventName, listener?: Given | null): number;
  listeners(name: EventName): Listener[];
  off(name: EventName, listener: Given): this;
  on(name: EventName, listener: Given): this;
  once(name: EventName, listener: Given): this;
  prependListener(name: EventName, listener: Given): this;
  prependOnceListener(name: EventName, listener: Given): this;
  rawListeners(name: EventName): Listener[];
  removeAllListeners(name?: EventName): this;
  removeListener(name: EventName, listener: Given): this;
  setMaxListeners(limit: number): this;
}

/** An AbortSignal, ours or a package's. */
interface Signal {
  readonly aborted: boolean;
  readonly reason: unknown;
  throwIfAborted?(): void;
  addEventListener(type: string, listener: Listener, options?: object): void;
  removeEventListener(type: string, listener: Listener): void;
}

declare const captureRejectionSymbol: unique symbol;

interface EmitterClass extends FunctionClass<Emitter, [options?: { captureRejections?: boolean }]> {
  EventEmitter: EmitterClass;
  captureRejectionSymbol: typeof captureRejectionSymbol;
  defaultMaxListeners: number;
  errorMonitor: symbol;
  usingDomains: boolean;
  addAbortListener(signal: Signal, listener: Listener): Disposable;
  init(this: Emitter, options?: { captureRejections?: boolean }): void;
  on(emitter: object, name: EventName, options?: object): AsyncIterableIterator<any>;
  once(emitter: object, name: EventName, options?: { signal?: Signal }): Promise<any[]>;
  setMaxListeners(limit: number, ...emitters: object[]): void;
}

/** What the stdlib reads of it. Programs and modules add to it. */
interface Process extends Emitter, Slotted {
  arch: string;
  argv: string[];
  argv0: string;
  debugPort: number;
  domain?: InstanceType<typeof import('domain').Domain> | null;
  env: Record<string, string | undefined>;
  execArgv: string[];
  execPath: string;
  exitCode: number | undefined;
  hrtime: { (since?: [number, number]): [number, number]; bigint(): bigint };
  mainModule?: import('internal/modules/types').CommonJs;
  memoryUsage: { (): Record<string, number>; rss(): number };
  noDeprecation?: boolean;
  noProcessWarnings?: boolean;
  pid: number;
  platform: string;
  ppid: number;
  release: Record<string, string>;
  report: import('internal/process/types').ReportSettings;
  sourceMapsEnabled: boolean;
  stderr: import('internal/process/types').StdioStream;
  stdin: import('internal/process/types').StdioStream;
  stdout: import('internal/process/types').StdioStream;
  throwDeprecation?: boolean;
  title: string;
  traceDeprecation?: boolean;
  traceProcessWarnings?: boolean;
  version: string;
  versions: Record<string, string>;
  /** These four are there if it has a channel to its parent. */
  channel: import('internal/child_process/types').Peer['channel'] & { fd?: number };
  connected: boolean;
  disconnect(): void;
  send(message: unknown, ...rest: unknown[]): boolean;
  abort(): never;
  addUncaughtExceptionCaptureCallback(capture: (error: unknown) => unknown): void;
  availableMemory(): number;
  chdir(directory: string): void;
  constrainedMemory(): number;
  cwd(): string;
  dlopen(module: { exports: unknown }, filename: string, flags?: number): void;
  emitWarning(warning: string | Error, typeOrOptions?: string | object, code?: string, above?: Function): void;
  exit(code?: number): never;
  getegid(): number;
  geteuid(): number;
  getgid(): number;
  getuid(): number;
  initgroups(user: string | number, extraGroup: string | number): void;
  kill(pid: number, signal?: string | number): true;
  loadEnvFile(path?: string): void;
  nextTick(callback: Function, ...args: unknown[]): void;
  reallyExit(code: number): never;
  resourceUsage(): Record<string, number>;
  setegid(group: string | number): void;
  seteuid(user: string | number): void;
  setgid(group: string | number): void;
  setgroups(groups: Array<string | number>): void;
  setuid(user: string | number): void;
  threadCpuUsage(since?: import('internal/process/types').CpuUsage): import('internal/process/types').CpuUsage;
  uptime(): number;
  _exiting: boolean;
  _fatalException(error: unknown, fromPromise?: boolean): boolean;
  _kill(pid: number, signal: number): number;
}

/** An object that may have properties under symbols. Its own type declares those whose values are used. */
type Slotted = Record<symbol, unknown>;

type Binary = ArrayBufferView | ArrayBufferLike;

interface PropertyDescriptor {
  __proto__?: null;
}
