// Range checks, and values of 8 to 48 bits packed from the lowest bit on. Eight of them fill a whole
// number of bytes. Packing and unpacking reach up to 64 bytes past the last value.

INLINE int none(bits found) {
  int64_t any = 0;
  EACH(lane, LANES) any |= found[lane];
  return any >= 0;
}

// Its top bit is set for a value from bound up, whatever the value's own top bit.
INLINE bits excess(words value, uint64_t bound) { return (bits)(value | (bound - 1 - value)); }

KERNEL int below(const uint64_t *in, size_t n, uint64_t bound) {
  bits found = {0};
  for (size_t i = 0; i < n; i += LANES) found |= excess((words)load(in + i), bound);
  return none(found);
}

KERNEL int cut(uint64_t *values, size_t n, unsigned width, uint64_t bound) {
  bits found = {0};
  for (size_t i = 0; i < n; i += LANES) {
    words value = (words)load(values + i) & ((1ull << width) - 1);
    found |= excess(value, bound);
    store(values + i, (vec)value);
  }
  return none(found);
}

// The first bit of each value in that vector of a group of eight.
INLINE words first_bits(size_t vector, unsigned width) {
  words first;
  EACH(lane, LANES) first[lane] = (vector * LANES + lane) * width;
  return first;
}

KERNEL int unpack(const uint8_t *in, size_t n, unsigned width, uint64_t bound, uint64_t *out) {
  bits found = {0};
  words first[8 / LANES];
  EACH(v, 8 / LANES) first[v] = first_bits(v, width) - (v * LANES * width & ~7);
  for (size_t i = 0; i < n; i += 8, in += width) {
    EACH(v, 8 / LANES) {
      words read = (words)load(in + v * LANES * width / 8), word = first[v] >> 6, shift = first[v] & 63;
      words value = (pick(read, word) >> shift | pick(read, word + 1) << 1 << (63 - shift)) & ((1ull << width) - 1);
      found |= excess(value, bound);
      store(out + i + v * LANES, (vec)value);
    }
  }
  return none(found);
}

// From 32 bits up, a word holds parts of three values at most. The next store covers what spills over.
INLINE void pack_by_vector(const uint64_t *in, size_t n, unsigned width, uint8_t *out) {
  words start = first_bits(0, 64), first = start / width, cut = start % width, second = width - cut, third = second + width;
  for (size_t i = 0; i < n; i += LANES, out += width) {
    words v = (words)load(in + i);
    store(out, (vec)(pick(v, first) >> cut | pick(v, first + 1) << second | (pick(v, first + 2) << (third & 63) & (words)(third < 64))));
  }
}

// Otherwise each value is stored as a whole word, with the end of the one before.
KERNEL void pack(const uint64_t *in, size_t n, unsigned width, uint8_t *out) {
  if (LANES == 8 && width >= 32) {
    pack_by_vector(in, n, width, out);
    return;
  }
  for (size_t i = 0; i < n; i += 8, out += width) {
    uint64_t word = 0;
    EACH(k, 8) {
      unsigned first = k * width;
      word = (k ? in[i + k - 1] >> (width - first % 8) : 0) | in[i + k] << first % 8;
      __builtin_memcpy(out + first / 8, &word, sizeof word);
    }
  }
}
