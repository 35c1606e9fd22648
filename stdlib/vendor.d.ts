// Third-party modules, named in vendor.json, are not type-checked.
declare const untyped: any;
export = untyped;
