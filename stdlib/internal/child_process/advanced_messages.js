'use strict';
// The body of a message with `serialization: 'advanced'`, as Node writes it: V8's format, with a tag before each host object.

const { DefaultDeserializer, DefaultSerializer } = require('internal/v8/serializer');

const VIEW = 0;
const OTHER_OBJECT = 1;

class MessageSerializer extends DefaultSerializer {
  /** @param {object} object */
  _writeHostObject(object) {
    const isView = ArrayBuffer.isView(object);
    this.writeUint32(isView ? VIEW : OTHER_OBJECT);
    if (isView) super._writeHostObject(object);
    else this.writeValue({ ...object });
  }
}

class MessageDeserializer extends DefaultDeserializer {
  /** @returns {object} */
  _readHostObject() {
    return this.readUint32() === VIEW ? super._readHostObject() : this.readValue();
  }
}

/** @type {(message: unknown) => Uint8Array} */
function serialize(message) {
  const serializer = new MessageSerializer();
  serializer.writeHeader();
  serializer.writeValue(message);
  return serializer.releaseBuffer();
}

/** @type {(body: Uint8Array) => unknown} */
function deserialize(body) {
  const deserializer = new MessageDeserializer(body);
  deserializer.readHeader();
  return deserializer.readValue();
}

module.exports = { deserialize, serialize };
