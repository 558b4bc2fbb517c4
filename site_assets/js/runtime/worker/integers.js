// NumPy's default integer has 32 bits here. This stands in front of the C functions that can
// overflow it, and shows the few calls that might to labpress_integers.py. All others pass straight
// through, which is why it is not Python: that would slow every operation on floats too.

const LIMIT = 2 ** 31;
// Where CPython's and NumPy's structures have their fields, in bytes.
const OBJECT = { type: 4, value: 8, size: 8, digit: 12, items: 12, function: 8, method: 20 };
const TYPE = { callOffset: 28, numbers: 48, mapping: 56, compare: 100, create: 156 };
const ARRAY = { data: 8, rank: 12, shape: 16, strides: 20, dtype: 28, flags: 32 };
const DTYPE = { order: 14, number: 16 };
const CAST = { method: 12, flags: 24 };
/** @type {Record<string, number>} */
const CAST_LOOPS = { strided: 48, contiguous: 52, unaligned: 56, unaligned_contiguous: 60 };
/** @type {Record<string, number>} */
const OPERATORS = { add: 0, subtract: 4, multiply: 8, remainder: 12, power: 20, negative: 24, absolute: 32, left_shift: 44, bitwise_and: 52, bitwise_xor: 56, bitwise_or: 60, floor_divide: 116, divmod: 16 };
const [CONTIGUOUS, ALIGNED, BIG_ENDIAN, MAY_RAISE] = [0b11, 0x100, ">".charCodeAt(0), 1];
// NumPy's numbers for its types. The first five are bool and the integers of 8 and 16 bits.
const [C_INT, INT32, UINT32, INT64, FLOAT64] = [5, 7, 8, 9, 12];
const SMALL_PEAKS = [1, 2 ** 7, 2 ** 8, 2 ** 15, 2 ** 16];
const UNSIGNED = [2, 4, 6, UINT32];
/** The types whose values may not fit. @type {Record<string, (heap: DataView, at: number) => number>} */
const READERS = {
  float32: (heap, at) => heap.getFloat32(at, true),
  float64: (heap, at) => heap.getFloat64(at, true),
  float128(heap, at) {
    const [top, next] = [heap.getInt32(at + 12, true), heap.getUint32(at + 8, true)];
    const size = (1 + (top & 0xffff) / 2 ** 16 + next / 2 ** 48) * 2 ** (((top >> 16) & 0x7fff) - 16383);
    return top < 0 ? -size : size;
  },
  int64: (heap, at) => heap.getInt32(at + 4, true) * 2 ** 32 + heap.getUint32(at, true),
  uint64: (heap, at) => heap.getUint32(at + 4, true) * 2 ** 32 + heap.getUint32(at, true),
  uint32: (heap, at) => heap.getUint32(at, true),
};

/** @typedef {"ufunc" | "function" | "method" | "packed" | "operator" | "constructor" | "assignment" | "cast" | "retried" | "comparison"} Kind */
/** @typedef {(first: number, second: number, values: number, count: number) => boolean} Test */

/**
 * Every Python object is given by its address.
 * @param {import("./states.js").Engine} engine
 * @param {{array: number, int: number, list: number, none: number, add: number, overflow: number, intName: number,
 *   int64: number, growing: number[], scalars: [number, number][], defaults: number[],
 *   guards: [Kind, number, string, number][]}} known
 */
export function guardIntegers({ emscripten, exports }, known) {
  const word = (/** @type {number} */ at) => emscripten.HEAP32[at >>> 2];
  const typeOf = (/** @type {number} */ object) => word(object + OBJECT.type);
  const scalars = new Map(known.scalars);

  /** NumPy's number for the type of an array or a scalar, or else -1. @param {number} object */
  function numberOf(object) {
    if (typeOf(object) !== known.array) return scalars.get(typeOf(object)) ?? -1;
    const number = word(word(object + ARRAY.dtype) + DTYPE.number);
    return number === C_INT ? INT32 : number;
  }

  /** False if it is sure to be no whole number of up to 32 bits. @param {number} object */
  function isNarrow(object) {
    const isList = typeOf(object) === known.list && word(object + OBJECT.size);
    return numberOf(isList ? word(word(object + OBJECT.items)) : object) <= UINT32;
  }

  /** No less than the largest magnitude in it. @param {number} object */
  function peak(object) {
    const type = typeOf(object);
    if (type === known.int) {
      const [digits, low] = [word(object + OBJECT.size) >> 3, word(object + OBJECT.digit)];
      return digits < 2 ? low : digits > 2 ? Infinity : low + word(object + OBJECT.digit + 4) * 2 ** 30;
    }
    const number = numberOf(object);
    if (number !== INT32 && number !== INT64 && number !== FLOAT64) return SMALL_PEAKS[number] ?? Infinity;
    if (type !== known.array) return peakOfRow(number, object + OBJECT.value, 1, 0);
    const isSwapped = emscripten.HEAPU8[(word(object + ARRAY.dtype) + DTYPE.order) >>> 0] === BIG_ENDIAN;
    if (isSwapped || !(word(object + ARRAY.flags) & ALIGNED)) return Infinity;
    const data = word(object + ARRAY.data);
    if (!(word(object + ARRAY.flags) & CONTIGUOUS)) return peakAlong(object, number, data, 0);
    return peakOfRow(number, data, sizeOf(object), number === INT32 ? 4 : 8);
  }

  /** @param {number} array @param {number} number @param {number} at @param {number} axis @returns {number} */
  function peakAlong(array, number, at, axis) {
    const [length, stride] = [ARRAY.shape, ARRAY.strides].map((field) => word(word(array + field) + 4 * axis));
    if (axis + 1 === word(array + ARRAY.rank)) return peakOfRow(number, at, length, stride);
    let most = 0;
    for (let row = 0; row < length; row++) most = Math.max(most, peakAlong(array, number, at + row * stride, axis + 1));
    return most;
  }

  /** @param {number} number @param {number} at @param {number} length @param {number} stride */
  function peakOfRow(number, at, length, stride) {
    return number === FLOAT64
      ? peakOfFloats(emscripten.HEAPF64, at >>> 3, length, stride >> 3)
      : peakOfIntegers(emscripten.HEAP32, at >>> 2, length, stride >> 2, number === INT64);
  }

  /** @param {number} object */
  function sizeOf(object) {
    if (typeOf(object) !== known.array) return Infinity;
    let size = 1;
    for (let axis = word(object + ARRAY.rank); axis--; ) size *= word(word(object + ARRAY.shape) + 4 * axis);
    return size;
  }

  /** The result has 32 bits if both operands do, or the array that takes it, as with `+=`, or the `dtype`.
   * @param {(a: number, b: number) => number} bound @returns {Test} */
  const past = (bound) => (a, b, values, count) =>
    ((isNarrow(a) && isNarrow(b)) ||
      (count > 2 && (numberOf(word(values + 8)) === INT32 || namesDefault(values, count)))) &&
    !(bound(peak(a), peak(b)) < LIMIT);

  /** Whether one of a call's arguments is the default integer type. @param {number} values @param {number} count */
  function namesDefault(values, count) {
    while (count--) if (known.defaults.includes(word(values + 4 * count))) return true;
    return false;
  }

  /** Whether a call might overflow. @type {Record<string, Test>} */
  const tests = {
    add: past((a, b) => a + b),
    subtract: past((a, b) => a + b),
    multiply: past((a, b) => a * b),
    square: (a) => isNarrow(a) && peak(a) ** 2 >= LIMIT,
    negative: (a) => isNarrow(a) && peak(a) >= LIMIT,
    absolute: (a) => isNarrow(a) && peak(a) >= LIMIT,
    floor_divide: past(Math.max),
    divmod: past(Math.max),
    power: past((a, b) => a ** b),
    left_shift: past((a, b) => a * 2 ** b),
    products: (a, b) => isNarrow(a) && isNarrow(b) && !(peak(a) * peak(b) * sizeOf(a) < LIMIT),
    outer: (_, a) => isNarrow(a),
    at: (ufunc) => ufunc === known.add || known.growing.includes(ufunc),
    always: () => true,
    reduction: (ufunc, a) =>
      ufunc === known.add
        ? isNarrow(a) && (UNSIGNED.includes(numberOf(a)) || !(peak(a) * sizeOf(a) < LIMIT))
        : known.growing.includes(ufunc) && isNarrow(a),
    assignment: (target, value) => numberOf(target) === INT32 && numberOf(value) !== INT32 && peak(value) >= LIMIT,
    conversion: (source, _, values, count) => namesDefault(values, count) && peak(source) >= LIMIT,
    typed: (_, __, values, count) => namesDefault(values, count),
  };
  /** Whether a cast would lose a value that 64 bits could hold. @param {string} source @returns {Test} */
  const loses = (source) => (at, stride, _, length) => {
    const [heap, read] = [new DataView(emscripten.HEAP32.buffer), READERS[source]];
    for (; length > 0; length--, at += stride) {
      const value = read(heap, at >>> 0);
      if ((value >= LIMIT || value <= -LIMIT - 1) && Math.abs(value) < 2 ** 63) return true;
    }
    return false;
  };
  /** The others cannot overflow, but would refuse a large Python integer. @type {Test} */
  const isTooLarge = (a, b) =>
    typeOf(a) === known.int ? isNarrow(b) && peak(a) >= LIMIT : typeOf(b) === known.int && isNarrow(a) && peak(b) >= LIMIT;

  const pair = exports.malloc(8);
  /** @param {number} advisor @param {number} a @param {number} b */
  function advise(advisor, a, b) {
    emscripten.HEAP32.set([a, b], pair >>> 2); // Python has copied them before it can come back here
    return exports.PyObject_Vectorcall(advisor, pair, 2, 0);
  }

  /**
   * The advisor gives the true result, or None if the plain function will.
   * @param {Kind} kind @param {Function} plain @param {Test} mayOverflow @param {number} advisor
   * @returns {(...addresses: number[]) => number}
   */
  function guarded(kind, plain, mayOverflow, advisor) {
    if (kind === "comparison") {
      // The type int64 is equal to `int`, as it is on the author's computer.
      const isInt = (/** @type {number} */ other) => other === known.int || other === known.intName;
      return (dtype, other, relation) => plain(dtype, isInt(other) ? known.int64 : other, relation);
    }
    if (kind === "retried") {
      const again = guarded("ufunc", plain, mayOverflow, advisor);
      return (self, values, flagged, names) => {
        const result = plain(self, values, flagged, names);
        if (result || !exports.PyErr_ExceptionMatches(known.overflow)) return result;
        exports.PyErr_Clear();
        return again(self, values, flagged, names);
      };
    }
    if (kind === "assignment") {
      return (target, index, value) =>
        value && mayOverflow(target, value, 0, 0) && !advise(advisor, target, value) ? -1 : plain(target, index, value);
    }
    if (kind === "cast") {
      return (context, data, lengths, strides, extra) =>
        mayOverflow(word(data), word(strides), 0, word(lengths)) && !exports.PyObject_CallNoArgs(advisor)
          ? -1
          : plain(context, data, lengths, strides, extra);
    }
    if (kind === "constructor" || kind === "packed") {
      return (self, tuple, names) => {
        const result = mayOverflow(self, tuple, 0, 0) ? advise(advisor, self, tuple) : known.none;
        return result === known.none ? plain(self, tuple, names) : result;
      };
    }
    if (kind === "operator") {
      return (a, b = known.none, modulus = known.none) => {
        const result = modulus === known.none && mayOverflow(a, b, 0, 0) ? advise(advisor, a, b) : known.none;
        return result === known.none ? plain(a, b, modulus) : result;
      };
    }
    return (self, values, flagged, names = 0) => {
      const unnamed = flagged & (LIMIT - 1);
      const count = unnamed + (names && word(names + OBJECT.size));
      const isMethod = kind === "method";
      // An operand that is passed by name counts as None, which might be anything.
      const first = isMethod ? self : unnamed ? word(values) : known.none;
      const second = unnamed > (isMethod ? 0 : 1) ? word(values + (isMethod ? 0 : 4)) : known.none;
      if (!mayOverflow(first, second, values, count)) return plain(self, values, flagged, names);
      const bound = exports.PyMethod_New(advisor, self);
      const result = bound && exports.PyObject_Vectorcall(bound, values, unnamed, names);
      exports.Py_DecRef(bound);
      return result === known.none ? plain(self, values, flagged, names) : result;
    };
  }

  const table = emscripten.wasmTable;
  /** @type {WebAssembly.Module[]} */
  const adapters = [];
  let free = table.grow(known.guards.length);
  for (const [kind, owner, name, advisor] of known.guards) {
    const [source, loop] = name.split(" ");
    if (kind === "cast") emscripten.HEAP32[(word(owner + CAST.method) + CAST.flags) >>> 2] |= MAY_RAISE;
    const place = {
      ufunc: () => owner + word(typeOf(owner) + TYPE.callOffset),
      retried: () => owner + word(typeOf(owner) + TYPE.callOffset),
      comparison: () => owner + TYPE.compare,
      function: () => word(owner + OBJECT.function) + 4,
      method: () => word(owner + OBJECT.method) + 4,
      packed: () => word(owner + OBJECT.method) + 4, // a method whose arguments come as a tuple
      operator: () => word(owner + TYPE.numbers) + OPERATORS[name],
      constructor: () => owner + TYPE.create,
      assignment: () => word(owner + TYPE.mapping) + 8,
      cast: () => word(owner + CAST.method) + CAST_LOOPS[loop],
    }[kind]();
    const plain = table.get(word(place));
    const guard = guarded(kind, plain, kind === "cast" ? loses(source) : (tests[name] ?? isTooLarge), advisor);
    const adapter = (adapters[plain.length] ??= adapterFor(plain.length));
    table.set(free, new WebAssembly.Instance(adapter, { "": { "": guard } }).exports[""]);
    emscripten.HEAP32[place >>> 2] = free++;
  }
}

/**
 * A module that exports the function that it imports, which C can then call. Emscripten's
 * `addFunction` would compile one for each guard.
 * @param {number} count How many addresses that function takes. It returns one.
 */
function adapterFor(count) {
  const I32 = 0x7f;
  const section = (/** @type {number} */ id, /** @type {number[]} */ entry) => [id, entry.length + 1, 1, ...entry];
  const type = section(1, [0x60, count, ...Array(count).fill(I32), 1, I32]);
  const [taken, given] = [section(2, [0, 0, 0, 0]), section(7, [0, 0, 0])];
  return new WebAssembly.Module(Uint8Array.of(...new TextEncoder().encode("\0asm\x01\0\0\0"), ...type, ...taken, ...given));
}

/** NaN is passed over. @param {Float64Array} heap @param {number} at @param {number} length @param {number} step */
function peakOfFloats(heap, at, length, step) {
  let most = 0;
  for (; length > 0; length--, at += step) if (Math.abs(heap[at]) > most) most = Math.abs(heap[at]);
  return most;
}

/**
 * At most twice too large, and quicker than comparing.
 * @param {Int32Array} heap @param {number} at @param {number} length @param {number} step @param {boolean} isWide
 */
function peakOfIntegers(heap, at, length, step, isWide) {
  let bits = 0;
  for (; length > 0; length--, at += step) {
    const value = heap[at];
    if (isWide && heap[at + 1] !== value >> 31) return Infinity;
    bits |= value ^ (value >> 31);
  }
  return bits + 1;
}
