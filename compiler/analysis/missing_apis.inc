// What Node 26 has and evpack lacks: absent, or a function that throws. An entry covers all that is inside it.
// tests/stdlib/exports.test.js keeps this list exact.
// clang-format off
"domain.Domain.prototype.members",
"events.kMaxEventTargetListeners",
"events.kMaxEventTargetListenersWarned",
"inspector.DOMStorage",
"inspector.Network",
"inspector.NetworkResources",
"inspector.Session.prototype.connect",
"inspector.Session.prototype.connectToMainThread",
"inspector.Session.prototype.post",
"inspector.open",
"inspector/promises.Session.prototype.connect",
"inspector/promises.Session.prototype.post",
"inspector/promises.open",
"process.moduleLoadList",
"readline.Interface.prototype.setupHistoryManager",
"readline/promises.Interface.prototype.setupHistoryManager",
"zlib.BrotliCompress.prototype.params",
"zlib.BrotliDecompress.prototype.params",
// clang-format on
