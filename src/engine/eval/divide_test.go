package eval

import (
	"testing"

	"tacit.dev/engine/internal/fixture"
)

func TestDivideAgreesWithLattigo(t *testing.T) {
	u, s := newSetup(), fixture.Space()
	run := fixture.Must(NewRun(u.circuit, u.keys, u.inputs, 1<<30))
	for level := range 3 {
		for _, factor := range []uint64{1, s.T - 1} {
			got := run.divide(level, factor, run.held[0])
			for i, poly := range run.held[0] {
				scaled, want := s.Scratch(level+1), s.Scratch(level)
				s.At(level+1).MulScalar(poly, factor, scaled)
				s.At(level+1).DivRoundByLastModulusNTT(scaled, want)
				if !want.Equal(&got[i]) {
					t.Errorf("level %d, factor %d: polynomial %d differs", level, factor, i)
				}
			}
		}
	}
}
