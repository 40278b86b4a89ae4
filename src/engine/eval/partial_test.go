package eval

import (
	"errors"
	"slices"
	"testing"

	"tacit.dev/engine/internal/fixture"
)

func TestPartialsAddUpToOneRunBitForBit(t *testing.T) {
	b := newTable(t)
	start := b.query()
	whole, worker, merger := start(), start(), start()
	var partials [][]byte
	for chunk := range 3 {
		planes := b.write(t, chunk)
		if err := errors.Join(whole.Add([]*Chunk{b.chunk(planes)}), worker.Add([]*Chunk{b.chunk(planes)})); err != nil {
			t.Fatal(err)
		}
		partials = append(partials, fixture.Must(worker.Partial()))
	}
	empty := fixture.Must(worker.Partial())
	pair := fixture.Must(AddPartials(merger.circuit, partials[0], partials[1]))
	if err := errors.Join(merger.Merge(pair), merger.Merge(partials[2]), merger.Merge(empty)); err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(fixture.Must(merger.Finish(nil)), fixture.Must(whole.Finish(nil)), slices.Equal) {
		t.Error("the replies differ")
	}
	if err := merger.Add(nil); !errors.Is(err, errMerges) {
		t.Errorf("adding chunks after a merge gave %v", err)
	}
	if worker.Close(); worker.memory.Load() != 0 {
		t.Errorf("%d bytes were not returned", worker.memory.Load())
	}
}

func TestADamagedPartialIsRefused(t *testing.T) {
	b := newTable(t)
	good := fixture.Must(b.start().Partial())
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	for _, bad := range [][]byte{nil, good[:len(good)-1], flipped} {
		run := b.start()
		if _, err := AddPartials(run.circuit, good, bad); err == nil || run.Merge(bad) == nil {
			t.Errorf("a damaged partial of %d bytes was taken", len(bad))
		}
	}
}
