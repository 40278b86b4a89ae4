package guard

import (
	"runtime"
	"sync"
	"sync/atomic"
)

var workers atomic.Int64

// UseWorkers sets how many cores Each uses. Go gets one processor more: while it has none idle, it
// hands one to another thread during every kernel call.
func UseWorkers(count int) {
	workers.Store(int64(count))
	runtime.GOMAXPROCS(count + 1)
}

// Workers is how many cores Each uses.
func Workers() int {
	if count := workers.Load(); count > 0 {
		return int(count)
	}
	return runtime.GOMAXPROCS(0)
}

// occupied counts the cores that are at a task of Occupy, or help with one.
var occupied atomic.Int64

// Occupy is Call for one of several tasks that run side by side, each of which may call Share.
func Occupy(work func() error) error {
	occupied.Add(1)
	defer occupied.Add(-1)
	return Call(work)
}

// Share is Each within a task of Occupy. It takes only the cores that have no task, since with more
// threads than cores, each would wait for a helper that is not running.
func Share(count int, work func(i int) error) error {
	l := loop{count: count, work: work}
	for more := true; more; more = l.step() {
		for l.left() > 1+int(l.helping.Load()) && claimCore() {
			l.helping.Add(1)
			l.helpers.Go(func() {
				for occupied.Load() <= int64(Workers()) && l.step() {
				}
				l.helping.Add(-1)
				occupied.Add(-1)
			})
		}
	}
	// What a helper is still at may use this core.
	occupied.Add(-1)
	defer occupied.Add(1)
	return l.wait()
}

func claimCore() bool {
	taken := occupied.Load()
	return taken < int64(Workers()) && occupied.CompareAndSwap(taken, taken+1)
}

// Each calls work for 0 <= i < count on all cores and returns the first error. The engine starts
// goroutines only here and in Share.
func Each(count int, work func(i int) error) error {
	l := loop{count: count, work: work}
	finish := func() {
		for l.step() {
		}
	}
	for range min(count, Workers()) - 1 {
		l.helpers.Go(finish)
	}
	finish()
	return l.wait()
}

// loop hands out the numbers below count, until one of them fails.
type loop struct {
	count   int
	work    func(i int) error
	next    atomic.Int64
	failure atomic.Pointer[error]
	helping atomic.Int64
	helpers sync.WaitGroup
}

func (l *loop) left() int { return l.count - int(l.next.Load()) }

// step does one number, and reports whether there was one to do.
func (l *loop) step() bool {
	i := int(l.next.Add(1)) - 1
	if i >= l.count || l.failure.Load() != nil {
		return false
	}
	if err := Call(func() error { return l.work(i) }); err != nil {
		first := err
		l.failure.CompareAndSwap(nil, &first)
	}
	return true
}

func (l *loop) wait() error {
	l.helpers.Wait()
	if err := l.failure.Load(); err != nil {
		return *err
	}
	return nil
}
