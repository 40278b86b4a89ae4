package run

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/evalkey"
)

// integers is a back end whose ciphertexts are plain integers. It fails the test when a run breaks
// the interface's rules, and notes what it was asked.
type integers struct {
	// The methods that a run never calls are left nil.
	backend.Backend
	t         *testing.T
	batchSize int
	// beforeApply may fail, panic or block in place of an operation.
	beforeApply func(ctx context.Context, node *circuit.Node) error

	lock        sync.Mutex
	live        map[*numbers]bool
	peak        int
	memoryLimit int64
	closed      bool
	// batches has, for each operation, the size of the batch in each call.
	batches map[circuit.Op][]int
}

func newIntegers(t *testing.T, batchSize int) *integers {
	return &integers{t: t, batchSize: batchSize, live: map[*numbers]bool{}, batches: map[circuit.Op][]int{}}
}

// numbers has one integer for each chunk of a batch, or one for them all.
type numbers struct {
	each []int
	// products is set until a sum of products is relinearized.
	products bool
	adding   sync.Mutex
}

const bytesPerNumber = 100

func (n *numbers) Bytes() int64 { return int64(bytesPerNumber * len(n.each)) }

// row is a chunk with one integer for each operand.
type row struct {
	circuit  *circuit.Circuit
	operands []int
}

func (r row) Circuit() *circuit.Circuit { return r.circuit }

func (b *integers) allocate(n *numbers) backend.Value {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.live[n] = true
	b.peak = max(b.peak, len(b.live))
	return n
}

func (b *integers) use(v backend.Value) *numbers {
	b.lock.Lock()
	defer b.lock.Unlock()
	if !b.live[v.(*numbers)] {
		b.t.Error("a value was used after its release")
	}
	return v.(*numbers)
}

func (b *integers) at(v backend.Value, chunk int) int {
	if v == nil {
		return 0
	}
	n := b.use(v)
	if n.products {
		b.t.Error("products were read before they were relinearized")
	}
	if len(n.each) == 1 {
		return n.each[0]
	}
	return n.each[chunk]
}

func (b *integers) note(op circuit.Op, chunks int) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.batches[op] = append(b.batches[op], chunks)
}

func (b *integers) NewEvaluator(*circuit.Circuit, evalkey.Set) (backend.Evaluator, error) {
	return b, nil
}

func (b *integers) BatchSize(memoryLimit int64) int {
	b.memoryLimit = memoryLimit
	return b.batchSize
}

func (b *integers) Close() {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.closed || len(b.live) != 0 {
		b.t.Errorf("the evaluator was closed twice, or with %d values alive", len(b.live))
	}
	b.closed = true
}

func (b *integers) ReadInput(_ circuit.Port, data []byte) (backend.Value, error) {
	input, err := strconv.Atoi(string(data))
	if err != nil {
		return nil, err
	}
	return b.allocate(&numbers{each: []int{input}}), nil
}

func (b *integers) Apply(ctx context.Context, node *circuit.Node, args []backend.Value, batch []backend.Chunk) (backend.Value, error) {
	b.note(node.Op, len(batch))
	if b.beforeApply != nil {
		if err := b.beforeApply(ctx, node); err != nil {
			return nil, err
		}
	}
	out := make([]int, max(len(batch), 1))
	for i := range out {
		switch node.Op {
		case circuit.Plane:
			out[i] = batch[i].(row).operands[node.Value]
		case circuit.Dot:
			out[i] = b.at(args[0], i) * batch[i].(row).operands[node.Operands[0]]
		case circuit.Add:
			out[i] = b.at(args[0], i) + b.at(args[1], i)
		case circuit.Sub:
			out[i] = b.at(args[0], i) - b.at(args[1], i)
		case circuit.Negate:
			out[i] = -b.at(args[0], i)
		default:
			return nil, fmt.Errorf("cannot apply %s", node.Op)
		}
	}
	if node.Op == circuit.Dot && !slices.ContainsFunc(out, func(n int) bool { return n != 0 }) {
		return nil, nil
	}
	return b.allocate(&numbers{each: out}), nil
}

func (b *integers) Dots(ctx context.Context, family *circuit.Family, columns [][]backend.Value, batch []backend.Chunk) (values []backend.Value, err error) {
	for i := range family.Nodes {
		var v backend.Value
		if args := columns[i%len(columns)]; args[0] != nil {
			if v, err = b.Apply(ctx, &circuit.Node{Op: circuit.Dot, Operands: family.Rows[i/len(columns)]}, args, batch); err != nil {
				return nil, err
			}
		}
		values = append(values, v)
	}
	return values, nil
}

func (b *integers) Release(v backend.Value) {
	n := b.use(v)
	b.lock.Lock()
	defer b.lock.Unlock()
	delete(b.live, n)
}

func (b *integers) NewSum(shape circuit.SumShape) (backend.Value, error) {
	return b.allocate(&numbers{each: []int{0}, products: shape.Polys == 3}), nil
}

func (b *integers) AddToTotal(node *circuit.Node, total backend.Value, args []backend.Value, chunks int) error {
	b.note(node.Op, chunks)
	sum := b.use(total)
	if !sum.adding.TryLock() {
		return fmt.Errorf("two batches added to one %s at once", node.Op)
	}
	defer sum.adding.Unlock()
	for i := range chunks {
		if node.Op == circuit.Total {
			sum.each[0] += b.at(args[0], i)
			continue
		}
		for pair := range slices.Chunk(args, 2) {
			sum.each[0] += b.at(pair[0], i) * b.at(pair[1], i)
		}
	}
	return nil
}

func (b *integers) Relinearize(products backend.Value) (backend.Value, error) {
	if !b.use(products).products {
		b.t.Error("a value was relinearized that had no products")
	}
	return b.allocate(&numbers{each: slices.Clone(b.use(products).each)}), nil
}

func (b *integers) WritePartial(sums []backend.Value) ([]byte, error) {
	var terms []int
	for _, sum := range sums {
		terms = append(terms, b.use(sum).each[0])
	}
	return json.Marshal(terms)
}

func (b *integers) AddPartial(sums []backend.Value, partial []byte) error {
	var terms []int
	err := json.Unmarshal(partial, &terms)
	for i, term := range terms {
		b.use(sums[i]).each[0] += term
	}
	return err
}

func (b *integers) Reply(_ circuit.Port, v backend.Value) ([]byte, error) {
	return fmt.Append(nil, b.at(v, 0)), nil
}

func (b *integers) SealedReply(_ circuit.Port, v backend.Value, seal backend.Seal) ([]byte, error) {
	return fmt.Append(nil, b.at(v, 0), " sealed for ", seal.Results), nil
}
