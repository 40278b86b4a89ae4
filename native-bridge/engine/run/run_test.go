package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/evalkey"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/internal/fixture"
)

const (
	secretA = 7
	plenty  = 1 << 30
)

// parse makes a circuit whose first node is its only input, and whose last is its only output.
func parse(nodes ...circuit.Node) *circuit.Circuit {
	s := fixture.Space()
	return fixture.Must(circuit.Parse(s.Ring, fixture.Must(json.Marshal(circuit.Circuit{
		Version: 1, Modulus: s.T, Operands: 2, Nodes: nodes,
		Inputs: []circuit.Port{{Node: 0, Parts: 1}}, Outputs: []circuit.Port{{Node: len(nodes) - 1, Parts: 1}},
	}))))
}

func node(op circuit.Op, args ...int) circuit.Node { return circuit.Node{Op: op, Args: args} }

func plane(operand int) circuit.Node { return circuit.Node{Op: circuit.Plane, Value: operand} }

// scan is the total of (x - a) * y + a * a, less that of x. It has further nodes from number 8 on.
func scan(further ...circuit.Node) *circuit.Circuit {
	return parse(append([]circuit.Node{
		node(circuit.Input), node(circuit.Negate, 0), plane(0), plane(1), node(circuit.Add, 2, 1),
		node(circuit.Accumulate, 4, 3, 0, 0), node(circuit.Total, 2), node(circuit.Sub, 5, 6),
	}, further...)...)
}

// rows returns chunks first to end of a table, and what scan comes to on them.
func rows(c *circuit.Circuit, first, end int) (chunks []backend.Chunk, total int) {
	for i := first; i < end; i++ {
		x, y := i*i+1, 100-3*i
		chunks, total = append(chunks, row{c, []int{x, y}}), total+(x-secretA)*y+secretA*secretA-x
	}
	return chunks, total
}

func keysOf(c *circuit.Circuit) []*evalkey.Key {
	keys := []*evalkey.Key{{Ring: c.Space.Ring}}
	for purpose := range c.Keys {
		keys = append(keys, &evalkey.Key{Ring: c.Space.Ring, Purpose: purpose})
	}
	return keys
}

// start also checks, when the test ends, that closing the run leaves no value behind.
func (b *integers) start(c *circuit.Circuit, memoryLimit int64) *Run {
	r := fixture.Must(New(b, c, keysOf(c), [][]byte{fmt.Append(nil, secretA)}, memoryLimit))
	b.t.Cleanup(func() {
		if r.Close(); !b.closed || r.memory.used.Load() != 0 {
			b.t.Errorf("the evaluator or %d bytes outlived the run", r.memory.used.Load())
		}
	})
	return r
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectAnswer(t *testing.T, r *Run, want int) {
	t.Helper()
	if got := string(fixture.Must(r.Finish(nil))[0]); got != strconv.Itoa(want) {
		t.Errorf("the answer is %s, not %d", got, want)
	}
}

// useWorkers makes the order of tasks certain, at one, or lets them overlap on any machine.
func useWorkers(t *testing.T, count int) {
	before := guard.Workers()
	guard.UseWorkers(count)
	t.Cleanup(func() { guard.UseWorkers(before) })
}

func TestEveryBatchSizeGivesTheSameAnswerInEachBlock(t *testing.T) {
	useWorkers(t, 4)
	for _, batchSize := range []int{1, 2, 3, 7, 500} {
		c, b := scan(), newIntegers(t, batchSize)
		r := b.start(c, plenty)
		for _, block := range [][2]int{{0, 300}, {300, 300}, {300, 305}} {
			chunks, want := rows(c, block[0], block[1])
			succeed(t, r.Add(chunks[:len(chunks)/3]))
			succeed(t, r.Add(chunks[len(chunks)/3:]))
			expectAnswer(t, r, want)
			if len(b.live) != 2 {
				t.Errorf("in batches of %d, %d values outlive a block, and not just the two shared ones", batchSize, len(b.live))
			}
		}
	}
}

func TestANodeRunsOnceABatchOrOnceInAll(t *testing.T) {
	c, b := scan(), newIntegers(t, 3)
	r := b.start(c, plenty)
	chunks, want := rows(c, 0, 10)
	succeed(t, r.Add(chunks[:8]))
	succeed(t, r.Add(chunks[8:]))
	expectAnswer(t, r, want)
	for op, want := range map[circuit.Op][]int{
		circuit.Negate: {0}, circuit.Add: {2, 2, 3, 3}, circuit.Accumulate: {2, 2, 3, 3}, circuit.Total: {2, 2, 3, 3}, circuit.Sub: {0},
	} {
		if got := slices.Sorted(slices.Values(b.batches[op])); !slices.Equal(got, want) {
			t.Errorf("%s ran on batches of %v, not %v", op, got, want)
		}
	}
}

// chain negates a plane an even number of times, and also makes values that nothing reads.
func chain() *circuit.Circuit {
	nodes := []circuit.Node{node(circuit.Input), plane(0)}
	for range 20 {
		last := len(nodes) - 1
		nodes = append(nodes, node(circuit.Add, last, 0), node(circuit.Negate, last))
	}
	return parse(append(nodes, node(circuit.Total, len(nodes)-1))...)
}

func TestAValueIsReleasedAfterItsLastReader(t *testing.T) {
	useWorkers(t, 1)
	c, b := chain(), newIntegers(t, 4)
	r := b.start(c, plenty)
	succeed(t, r.Add(slices.Repeat([]backend.Chunk{row{c, []int{5, 0}}}, 30)))
	expectAnswer(t, r, 150)
	// The input, the total, and an operation's argument and result.
	if b.peak != 4 {
		t.Errorf("%d values were alive at once", b.peak)
	}
}

func TestTheMemoryLimitCountsWholeBatches(t *testing.T) {
	useWorkers(t, 1)
	const limit = (2 + 8) * bytesPerNumber
	for batchSize, fits := range map[int]bool{8: true, 9: false} {
		c, b := chain(), newIntegers(t, batchSize)
		r := b.start(c, limit)
		chunks, _ := rows(c, 0, 30)
		if err := r.Add(chunks); fits != (err == nil) || !fits && guard.CodeOf(err) != guard.LimitExceeded {
			t.Errorf("batches of %d gave %v", batchSize, err)
		}
		if b.memoryLimit != limit {
			t.Errorf("the back end sized its batches for %d bytes", b.memoryLimit)
		}
	}
}

func TestPlaintextOutputsAreSealedAndZerosCostNothing(t *testing.T) {
	dot := circuit.Node{Op: circuit.Dot, Args: []int{0}, Operands: []int{0}}
	c, b := parse(node(circuit.Input), dot, node(circuit.Negate, 1), node(circuit.Total, 2)), newIntegers(t, 2)
	r, zero := b.start(c, plenty), row{c, []int{0, 0}}
	succeed(t, r.Add([]backend.Chunk{zero, zero, zero, row{c, []int{3, 0}}, zero}))
	if got := string(fixture.Must(r.Finish([]backend.Seal{{Results: []int32{4, 5}}}))[0]); got != "-21 sealed for [4 5]" {
		t.Errorf("the reply is %q", got)
	}
	if got := b.batches[circuit.Negate]; !slices.Equal(got, []int{2}) {
		t.Errorf("batches of %v were negated, where only one is not zero", got)
	}
	succeed(t, r.Add([]backend.Chunk{row{c, []int{3, 0}}}))
	if got := string(fixture.Must(r.FinishUnsealed())[0]); got != "-21" {
		t.Errorf("the unsealed reply is %q", got)
	}
	if _, err := r.Finish(nil); err == nil {
		t.Error("an output left without a layout")
	}
}

func TestAFailureEndsTheRunAndLeavesNoBatchBehind(t *testing.T) {
	useWorkers(t, 4)
	for code, fail := range map[guard.Code]func() error{
		guard.DamagedChunk: func() error { return guard.Fail(guard.DamagedChunk, "damaged") },
		guard.Internal:     func() error { panic("broken") },
	} {
		c, b := scan(), newIntegers(t, 3)
		b.beforeApply = func(_ context.Context, node *circuit.Node) error {
			if node.Op == circuit.Add {
				return fail()
			}
			return nil
		}
		r := b.start(c, plenty)
		chunks, _ := rows(c, 0, 10)
		err := r.Add(chunks)
		if err == nil || guard.CodeOf(err) != code {
			t.Fatalf("expected %s, got %v", code, err)
		}
		if replies, later := r.Finish(nil); replies != nil || !errors.Is(later, err) {
			t.Errorf("after %s, finishing gave %v", code, later)
		}
	}
}

func TestCancelStopsBeforeTheNextOperation(t *testing.T) {
	useWorkers(t, 1)
	c, b := chain(), newIntegers(t, 2)
	r, operations := b.start(c, plenty), 0
	b.beforeApply = func(context.Context, *circuit.Node) error {
		if operations++; operations == 5 {
			r.Cancel()
		}
		return nil
	}
	chunks, _ := rows(c, 0, 10)
	if err := r.Add(chunks); guard.CodeOf(err) != guard.Cancelled || operations != 5 {
		t.Errorf("got %v after %d operations", err, operations)
	}
}

func TestCloseInterruptsAnOperationUnderWay(t *testing.T) {
	useWorkers(t, 1)
	c, b := chain(), newIntegers(t, 2)
	r := b.start(c, plenty)
	b.beforeApply = func(ctx context.Context, _ *circuit.Node) error {
		go r.Close()
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(10 * time.Second):
			return errors.New("the operation was not told")
		}
	}
	chunks, _ := rows(c, 0, 1)
	if err := r.Add(chunks); guard.CodeOf(err) != guard.Cancelled {
		t.Errorf("got %v", err)
	}
}

func TestABadInputLeavesNoOtherBehind(t *testing.T) {
	useWorkers(t, 1)
	c, b := parse(node(circuit.Input), plane(0), node(circuit.Total, 1)), newIntegers(t, 1)
	c.Nodes, c.Inputs = append(c.Nodes, node(circuit.Input)), append(c.Inputs, circuit.Port{Node: 3, Parts: 1})
	if _, err := New(b, c, keysOf(c), [][]byte{[]byte("1"), []byte("one")}, plenty); err == nil || b.peak != 1 || !b.closed {
		t.Errorf("got %v, with %d of %d values alive", err, len(b.live), b.peak)
	}
}

func TestAChunkOfAnotherCircuitIsRefused(t *testing.T) {
	chunks, _ := rows(scan(), 0, 1)
	if newIntegers(t, 1).start(scan(), plenty).Add(chunks) == nil {
		t.Error("it was taken")
	}
}

func TestPartialsOfBatchesMergeIntoTheAnswer(t *testing.T) {
	// Adding a shared value after the totals keeps a circuit from packing, and must happen only once.
	for added, c := range map[int]*circuit.Circuit{0: scan(), secretA: scan(node(circuit.Add, 7, 0))} {
		merging := newIntegers(t, 3)
		worker, merger := newIntegers(t, 3).start(c, plenty), merging.start(c, plenty)
		for range 2 {
			chunks, total := rows(c, 0, 11)
			for _, stretch := range [][]backend.Chunk{chunks[:4], nil, chunks[4:]} {
				succeed(t, worker.Add(stretch))
				succeed(t, merger.Merge(fixture.Must(worker.Partial())))
			}
			expectAnswer(t, merger, total+added)
		}
		if len(merging.batches[circuit.Negate]) != 0 {
			t.Error("merging computed a value that only chunks need")
		}
		if !errors.Is(merger.Add(nil), errMixedFeed) || !errors.Is(worker.Merge([]byte("[]")), errMixedFeed) {
			t.Error("one run took both chunks and partials")
		}
	}
}

// prefetches is planes of which the second is a pattern.
type prefetches struct {
	backend.Planes
	circuit *circuit.Circuit
	asked   [][2]int
}

func (p *prefetches) Circuit() *circuit.Circuit   { return p.circuit }
func (p *prefetches) IsPattern(operand int) bool  { return operand == 1 }
func (p *prefetches) Prefetch(operand, level int) { p.asked = append(p.asked, [2]int{operand, level}) }

func TestReadAheadAsksForStoredPlanesAtTheirLevel(t *testing.T) {
	planes := &prefetches{circuit: parse(node(circuit.Input), circuit.Node{Op: circuit.Plane, Level: 2}, plane(1), node(circuit.Accumulate, 1, 2))}
	if ReadAhead(planes); !slices.Equal(planes.asked, [][2]int{{0, 2}}) {
		t.Errorf("it asked for %v", planes.asked)
	}
}
