// What every stdlib module is given, and the engine's globals that TypeScript's own library lacks.
declare function binding(name: string): any;
declare var exports: any;
declare var require: { (id: string): any; loader: any };
declare var process: any;
declare var WebAssembly: any;

interface ErrorConstructor {
  captureStackTrace(target: object, above?: unknown): void;
  prepareStackTrace?: (error: Error, sites: any[]) => unknown;
  stackTraceLimit: number;
}
