// The NTT and its inverse, for vectors of any width. The file that includes this defines
// forward_within and inverse_within, which do the stages inside each of eight vectors.
//
// Block r of a stage has roots[r], and its halves are the blocks 2r and 2r + 1 of the next. Going
// forward, values grow by under q a stage, and stay below 2^52 through 16 of them.

// A block of this size goes through all its stages in registers.
#define LEAF (8 * LANES)

INLINE void forward_twice(vec v[8], size_t r, const double *roots, modulus m) {
  EACH(k, 4) butterfly(&v[k], &v[k + 4], splat(roots[r]), m);
  EACH(half, 2) EACH(k, 2) butterfly(&v[4 * half + k], &v[4 * half + k + 2], splat(roots[2 * r + half]), m);
}

// From values within 2q of zero, it leaves the first quarter within 8q and the rest within 2q.
INLINE void inverse_twice(vec v[8], size_t r, const double *roots, modulus m) {
  EACH(half, 2) EACH(k, 2) inverse_butterfly(&v[4 * half + k], &v[4 * half + k + 2], splat(roots[2 * r + half]), m);
  EACH(k, 4) inverse_butterfly(&v[k], &v[k + 4], splat(roots[r]), m);
}

// Where vector k of a pass lies: two from each quarter of the block.
INLINE size_t place(size_t k, size_t size) { return k / 2 * (size / 4) + k % 2 * LANES; }

INLINE void forward_leaf(uint64_t *p, size_t r, const double *roots, modulus m) {
  vec v[8];
  EACH(k, 8) v[k] = load(p + k * LANES);
  forward_twice(v, r, roots, m);
  EACH(k, 4) butterfly(&v[2 * k], &v[2 * k + 1], splat(roots[4 * r + k]), m);
  forward_within(v, 8 * r, roots, m);
  EACH(k, 8) store(p + k * LANES, to_residue(v[k], m));
}

INLINE void inverse_leaf(const uint64_t *in, uint64_t *p, size_t r, const double *roots, modulus m) {
  vec v[8];
  EACH(k, 8) v[k] = stream(in + k * LANES);
  inverse_within(v, 8 * r, roots, m);
  EACH(k, 4) inverse_butterfly(&v[2 * k], &v[2 * k + 1], splat(roots[4 * r + k]), m);
  inverse_twice(v, r, roots, m);
  EACH(k, 8) store(p + k * LANES, k < 2 ? reduce(v[k], m) : v[k]);
}

// The size is LEAF times a power of four. Depth first, a block is still cached when its parts run.
KERNEL void forward_block(uint64_t *p, size_t size, size_t r, const double *restrict roots, const modulus *given) {
  modulus m = *given;
  if (size == LEAF) {
    forward_leaf(p, r, roots, m);
    return;
  }
  for (size_t i = 0; i < size / 4; i += 2 * LANES) {
    vec v[8];
    EACH(k, 8) v[k] = load(p + i + place(k, size));
    forward_twice(v, r, roots, m);
    EACH(k, 8) store(p + i + place(k, size), v[k]);
  }
  for (size_t i = 0; i < 4; i++) forward_block(p + i * size / 4, size / 4, 4 * r + i, roots, given);
}

KERNEL void inverse_block(const uint64_t *in, uint64_t *p, size_t size, size_t r, const double *restrict roots, const modulus *given) {
  modulus m = *given;
  if (size == LEAF) {
    inverse_leaf(in, p, r, roots, m);
    return;
  }
  for (size_t i = 0; i < 4; i++) inverse_block(in + i * size / 4, p + i * size / 4, size / 4, 4 * r + i, roots, given);
  for (size_t i = 0; i < size / 4; i += 2 * LANES) {
    vec v[8];
    EACH(k, 8) v[k] = load(p + i + place(k, size));
    inverse_twice(v, r, roots, m);
    EACH(k, 8) store(p + i + place(k, size), k < 2 ? reduce(v[k], m) : v[k]);
  }
}

// The outermost pass does one stage or two, whichever leaves blocks of the right size.
INLINE size_t outer_blocks(size_t n) { return __builtin_ctzl(n / LEAF) % 2 ? 2 : 4; }

INLINE void forward_outer(tacit_ring ring, size_t blocks, const uint64_t *in, vec source, vec largest, uint64_t *out, modulus m) {
  for (size_t i = 0; i < ring.n / 4; i += 2 * LANES) {
    vec v[8];
    EACH(k, 8) {
      vec x = stream(in + i + place(k, ring.n));
      v[k] = x - (vec)((bits)source & (x > largest));
    }
    if (blocks == 4) forward_twice(v, 1, ring.roots, m);
    else EACH(k, 4) butterfly(&v[k], &v[k + 4], splat(ring.roots[1]), m);
    EACH(k, 8) store(out + i + place(k, ring.n), v[k]);
  }
}

// Values above largest stand for themselves minus source, and all are then within 2^47 of zero.
KERNEL void forward(tacit_ring ring, const uint64_t *in, double source, double largest, uint64_t *out) {
  modulus m = modulus_of(ring.q);
  size_t blocks = outer_blocks(ring.n), size = ring.n / blocks;
  if (blocks == 4) forward_outer(ring, 4, in, splat(source), splat(largest), out, m);
  else forward_outer(ring, 2, in, splat(source), splat(largest), out, m);
  for (size_t i = 0; i < blocks; i++) forward_block(out + i * size, size, blocks + i, ring.roots, &m);
}

// The last stage takes the scale with it: the sums are multiplied by it, and the root is.
INLINE void inverse_outer(tacit_ring ring, size_t blocks, vec scale, uint64_t *out, modulus m) {
  vec root = reduce(mul(splat(ring.roots[1]), scale, m), m);
  for (size_t i = 0; i < ring.n / 4; i += 2 * LANES) {
    vec v[8];
    EACH(k, 8) v[k] = load(out + i + place(k, ring.n));
    if (blocks == 4) EACH(half, 2) EACH(k, 2) inverse_butterfly(&v[4 * half + k], &v[4 * half + k + 2], splat(ring.roots[2 + half]), m);
    EACH(k, 4) inverse_butterfly(&v[k], &v[k + 4], root, m);
    EACH(k, 8) store(out + i + place(k, ring.n), to_integer(k < 4 ? mul(v[k], scale, m) : v[k], m));
  }
}

// Values are below q, and the scale is centred.
KERNEL void inverse(tacit_ring ring, const uint64_t *in, double scale, uint64_t *out) {
  modulus m = modulus_of(ring.q);
  size_t blocks = outer_blocks(ring.n), size = ring.n / blocks;
  for (size_t i = 0; i < blocks; i++) inverse_block(in + i * size, out + i * size, size, blocks + i, ring.roots, &m);
  if (blocks == 4) inverse_outer(ring, 4, splat(scale), out, m);
  else inverse_outer(ring, 2, splat(scale), out, m);
}
