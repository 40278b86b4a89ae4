package run

import (
	"container/heap"
	"sync"

	"tacit.dev/engine/guard"
)

// task is one node of the circuit, or one family, on one batch of chunks.
type task struct {
	run func() error
	// done runs under the scheduler's lock.
	done    func()
	waiting int
	next    []int
}

// precedes reports whether the latest task already waits for this one.
func (t *task) precedes(latest int) bool { return len(t.next) > 0 && t.next[len(t.next)-1] == latest }

// readyTasks yields the earliest ready task. Circuits are listed depth first, so that order frees
// values soonest.
type readyTasks []int

func (q readyTasks) Len() int           { return len(q) }
func (q readyTasks) Less(i, j int) bool { return q[i] < q[j] }
func (q readyTasks) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *readyTasks) Push(task any)     { *q = append(*q, task.(int)) }

func (q *readyTasks) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// schedule runs a DAG of tasks on all cores, and stops at the first error.
func schedule(tasks []task) error {
	var lock sync.Mutex
	changed := sync.NewCond(&lock)
	ready, left := &readyTasks{}, len(tasks)
	for i := range tasks {
		if tasks[i].waiting == 0 {
			heap.Push(ready, i)
		}
	}
	return guard.Each(guard.Workers(), func(int) error {
		lock.Lock()
		defer lock.Unlock()
		// However a worker leaves, the others must not wait for it.
		defer func() { left = 0; changed.Broadcast() }()
		for {
			for left > 0 && ready.Len() == 0 {
				changed.Wait()
			}
			if left <= 0 {
				return nil
			}
			current := &tasks[heap.Pop(ready).(int)]
			lock.Unlock()
			err := guard.Occupy(current.run)
			lock.Lock()
			if err != nil {
				return err
			}
			current.done()
			left--
			for _, i := range current.next {
				if tasks[i].waiting--; tasks[i].waiting == 0 {
					heap.Push(ready, i)
					changed.Signal()
				}
			}
		}
	})
}
