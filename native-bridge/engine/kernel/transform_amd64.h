// The NTT and its inverse, for vectors of any width. The file that includes this defines
// forward_within and inverse_within, which do the stages inside each of HELD vectors.
//
// Block r of a stage has roots[r], and its halves are the blocks 2r and 2r + 1 of the next. Going
// forward, values grow by under q a stage, and stay below 2^52 through 16 of them.

// A block of this size goes through all its stages in registers.
#define LEAF (HELD * LANES)
#define QUARTER (HELD / 4)

// One stage of block r, which that stage sees as so many parts.
INLINE void forward_stage(vec v[HELD], size_t parts, size_t r, const double *roots, modulus m) {
  size_t half = HELD / parts / 2;
  EACH(k, HELD / 2) butterfly(&v[k + k / half * half], &v[k + k / half * half + half], splat(roots[parts * r + k / half]), m);
}

INLINE void inverse_stage(vec v[HELD], size_t parts, size_t r, const double *roots, modulus m) {
  size_t half = HELD / parts / 2;
  EACH(k, HELD / 2) inverse_butterfly(&v[k + k / half * half], &v[k + k / half * half + half], splat(roots[parts * r + k / half]), m);
}

// Where vector k of a pass lies: as many from each quarter of the block.
INLINE size_t place(size_t k, size_t size) { return k / QUARTER * (size / 4) + k % QUARTER * LANES; }

INLINE void forward_leaf(uint64_t *p, size_t r, const double *roots, modulus m) {
  vec v[HELD];
  EACH(k, HELD) v[k] = load(p + k * LANES);
  EACH(stage, __builtin_ctz(HELD)) forward_stage(v, 1 << stage, r, roots, m);
  forward_within(v, HELD * r, roots, m);
  EACH(k, HELD) store(p + k * LANES, to_residue(v[k], m));
}

// Only sums grow, up to 16q in the first quarter and 2q in the rest. So this and each later pass
// reduce that quarter, and leave values within 2q of zero.
INLINE void inverse_leaf(const uint64_t *in, uint64_t *p, size_t r, const double *roots, modulus m) {
  vec v[HELD];
  EACH(k, HELD) v[k] = stream(in + k * LANES);
  inverse_within(v, HELD * r, roots, m);
  EACH(stage, __builtin_ctz(HELD)) inverse_stage(v, HELD / 2 >> stage, r, roots, m);
  EACH(k, HELD) store(p + k * LANES, k < QUARTER ? reduce(v[k], m) : v[k]);
}

// The size is LEAF times a power of four. Depth first, a block is still cached when its parts run.
KERNEL void forward_block(uint64_t *p, size_t size, size_t r, const double *restrict roots, const modulus *given) {
  modulus m = *given;
  if (size == LEAF) {
    forward_leaf(p, r, roots, m);
    return;
  }
  for (size_t i = 0; i < size / 4; i += QUARTER * LANES) {
    vec v[HELD];
    EACH(k, HELD) v[k] = load(p + i + place(k, size));
    EACH(stage, 2) forward_stage(v, 1 + stage, r, roots, m);
    EACH(k, HELD) store(p + i + place(k, size), v[k]);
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
  for (size_t i = 0; i < size / 4; i += QUARTER * LANES) {
    vec v[HELD];
    EACH(k, HELD) v[k] = load(p + i + place(k, size));
    EACH(stage, 2) inverse_stage(v, 2 - stage, r, roots, m);
    EACH(k, HELD) store(p + i + place(k, size), k < QUARTER ? reduce(v[k], m) : v[k]);
  }
}

// The outermost pass does one stage or two, whichever leaves blocks of the right size.
INLINE size_t outer_blocks(size_t n) { return __builtin_ctzl(n / LEAF) % 2 ? 2 : 4; }

INLINE void forward_outer(tacit_ring ring, size_t blocks, const uint64_t *in, vec source, vec largest, uint64_t *out, modulus m) {
  for (size_t i = 0; i < ring.n / 4; i += QUARTER * LANES) {
    vec v[HELD];
    EACH(k, HELD) {
      vec x = stream(in + i + place(k, ring.n));
      v[k] = x - (vec)((bits)source & (x > largest));
    }
    EACH(stage, blocks / 2) forward_stage(v, 1 + stage, 1, ring.roots, m);
    EACH(k, HELD) store(out + i + place(k, ring.n), v[k]);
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
  for (size_t i = 0; i < ring.n / 4; i += QUARTER * LANES) {
    vec v[HELD];
    EACH(k, HELD) v[k] = load(out + i + place(k, ring.n));
    if (blocks == 4) inverse_stage(v, 2, 1, ring.roots, m);
    EACH(k, HELD / 2) inverse_butterfly(&v[k], &v[k + HELD / 2], root, m);
    EACH(k, HELD) store(out + i + place(k, ring.n), to_integer(k < HELD / 2 ? mul(v[k], scale, m) : v[k], m));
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

// Place i holds the value at the root to the power 2 * reversed[i] + 1. So the lanes of a vector differ
// in that power's top bits alone, and an automorphism moves whole vectors and then their lanes.
KERNEL void automorphism(const uint16_t *reversed, size_t n, const uint64_t *in, uint64_t element, uint64_t *out) {
  words lanes[LANES];
  EACH(first, LANES) EACH(lane, LANES) lanes[first][lane] = reversed[(reversed[first] + element * reversed[lane]) & (n - 1)];
  for (size_t i = 0; i < n; i += LANES) {
    size_t from = reversed[(2 * reversed[i] + 1) * element / 2 & (n - 1)];
    store(out + i, (vec)pick((words)load(in + from / LANES * LANES), lanes[from % LANES]));
  }
}
