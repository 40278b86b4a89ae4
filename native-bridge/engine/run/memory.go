package run

import (
	"sync/atomic"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/guard"
)

// memoryAccount counts a run's values against a limit, since Go cannot survive running out of memory.
type memoryAccount struct {
	limit int64
	used  atomic.Int64
}

func (m *memoryAccount) check() error {
	if m.used.Load() > m.limit {
		return guard.Fail(guard.LimitExceeded, "the query needs over %d MB of working memory; use fewer secret conditions", m.limit>>20)
	}
	return nil
}

// track goes around every call that makes a value.
func (r *Run) track(v backend.Value, err error) (backend.Value, error) {
	if v != nil {
		r.memory.used.Add(v.Bytes())
	}
	return v, err
}

// release empties the slot, so that no value is released twice.
func (r *Run) release(slot *backend.Value) {
	if v := *slot; v != nil {
		*slot = nil
		r.memory.used.Add(-v.Bytes())
		r.evaluator.Release(v)
	}
}

func (r *Run) releaseAll(values []backend.Value) {
	for i := range values {
		r.release(&values[i])
	}
}
