package cpu

import (
	"context"
	"slices"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/kernel"
)

const (
	maxBatch = 8
	// Ciphertexts of up to cachedBytes stay in a processor's last cache from one chunk to the next.
	cachedBytes = 16 << 20
	// A stretch of the ciphertexts of termsAtOnce terms stays in a core's own cache.
	termsAtOnce = 4
	stretch     = 4096
)

// batched has a ciphertext for each chunk of a batch.
type batched []ciphertext

func (b batched) Bytes() (total int64) {
	for _, c := range b {
		if c != nil {
			total += c.Bytes()
		}
	}
	return total
}

// ofChunk returns what the values are for one chunk of their batch.
func ofChunk(values []backend.Value, chunk int) []ciphertext {
	all := make([]ciphertext, len(values))
	for i, v := range values {
		if b, ok := v.(batched); ok {
			all[i] = b[chunk]
		} else {
			all[i] = unwrap(v)
		}
	}
	return all
}

// BatchSize is above one only where every chunk would read many shared ciphertexts from memory
// again, which is twice the traffic of its plaintexts. Each chunk of a batch keeps its values alive.
func (e *evaluator) BatchSize(memoryLimit int64) int {
	var shared, own int64
	for i := range e.circuit.Nodes {
		node := &e.circuit.Nodes[i]
		if node.Phase != circuit.PerChunk {
			continue
		}
		bytes := int64(16 * (node.Level + 1) * e.space.At(0).N())
		own += bytes
		if e.weighsShared(node) {
			shared += bytes * int64(len(node.Args))
		}
	}
	if shared <= cachedBytes {
		return 1
	}
	return int(max(1, min(maxBatch, min(shared, memoryLimit-shared)/(2*own))))
}

func (e *evaluator) weighsShared(node *circuit.Node) bool {
	return node.Op == circuit.Dot && !slices.ContainsFunc(node.Args, func(arg int) bool { return e.circuit.Nodes[arg].Phase != circuit.Shared })
}

func (e *evaluator) applyToBatch(ctx context.Context, node *circuit.Node, args []backend.Value, batch []backend.Chunk) (backend.Value, error) {
	out := make(batched, len(batch))
	var err error
	if e.weighsShared(node) {
		err = e.dotTogether(ctx, node, ofChunk(args, 0), batch, out)
	} else {
		err = guard.Each(len(batch), func(i int) (err error) {
			if own := ofChunk(args, i); node.Op == circuit.Plane || slices.ContainsFunc(own, func(c ciphertext) bool { return c != nil }) {
				out[i], err = e.apply(ctx, node, own, batch[i])
			}
			return err
		})
	}
	if err != nil || out.Bytes() == 0 {
		e.Release(out)
		return nil, err
	}
	return out, nil
}

// dotTogether reads each stretch of the shared ciphertexts once for the whole batch.
func (e *evaluator) dotTogether(ctx context.Context, node *circuit.Node, args []ciphertext, batch []backend.Chunk, out batched) error {
	chunks := make([]*encodedChunk, len(batch))
	for i, chunk := range batch {
		chunks[i] = plainOperandsOf(chunk)
		// A second read lock on one chunk could wait for ever behind its Close.
		if slices.Index(batch, chunk) == i {
			if err := chunks[i].hold(); err != nil {
				return err
			}
			defer chunks[i].release()
		}
	}
	// Term t of chunk i is at i*len(args) + t, and is nil where it is zero.
	borrowed := make([]*factor, len(batch)*len(args))
	defer e.factors.giveBack(borrowed)
	err := guard.Each(len(borrowed), func(at int) (err error) {
		chunk, t := chunks[at/len(args)], at%len(args)
		if err = context.Cause(ctx); err == nil && args[t] != nil && !chunk.isZero(node.Operands[t]) {
			borrowed[at], err = e.factors.borrow(chunk, node.Operands[t])
		}
		return err
	})
	if err != nil {
		return err
	}
	factors := slices.Collect(slices.Chunk(borrowed, len(args)))
	for i, own := range factors {
		if slices.ContainsFunc(own, func(f *factor) bool { return f != nil }) {
			out[i] = e.zero(node.Level)
		}
	}
	n := e.space.At(0).N()
	length := min(n, stretch)
	return guard.Each((node.Level+1)*n/length, func(task int) error {
		j, from := task*length/n, task*length%n
		part := func(c ciphertext) kernel.Pair {
			return kernel.Pair{c[0].Coeffs[j][from : from+length], c[1].Coeffs[j][from : from+length]}
		}
		terms := make([]kernel.Scaled, 0, termsAtOnce)
		for first := 0; first < len(args) && ctx.Err() == nil; first += termsAtOnce {
			for i, own := range factors {
				terms = terms[:0]
				for t := first; t < min(first+termsAtOnce, len(args)); t++ {
					if own[t] != nil {
						terms = append(terms, kernel.Scaled{Factor: own[t].poly.Coeffs[j][from : from+length], Pair: part(args[t])})
					}
				}
				if len(terms) > 0 {
					e.space.Q[j].Dot(part(out[i]), terms, part(out[i]))
				}
			}
		}
		return context.Cause(ctx)
	})
}
