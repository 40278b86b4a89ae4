package run

import (
	"slices"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
)

// pass turns phases of a circuit into tasks, and releases each value after its last reader.
type pass struct {
	run   *Run
	tasks []task
	// producer maps a node to the task that last computed it in this pass.
	producer map[int]int
	skipped  map[int]bool
	// batchValues has the values of each batch's per-chunk nodes.
	batchValues [][]backend.Value
}

func newPass(r *Run) *pass { return &pass{run: r, producer: map[int]int{}} }

// runsIn is the phase that does a node's work: a total is added to once per batch.
func runsIn(node *circuit.Node) circuit.Phase {
	if node.Sums() {
		return circuit.PerChunk
	}
	return node.Phase
}

// addPhase adds a task for each node of a phase. Only the per-chunk phase has a batch.
func (p *pass) addPhase(phase circuit.Phase, batch []backend.Chunk) {
	r, nodes := p.run, p.run.circuit.Nodes
	local := r.held
	if phase == circuit.PerChunk {
		local = make([]backend.Value, len(nodes))
		p.batchValues = append(p.batchValues, local)
	}
	slot := func(i int) *backend.Value {
		if nodes[i].Phase == phase {
			return &local[i]
		}
		return &r.held[i]
	}
	// Readers in later phases are counted and never finish here, which keeps what they need.
	readers := r.circuit.Readers()
	releaseIfUnread := func(i int) {
		if readers[i] == 0 && nodes[i].Phase == phase {
			r.release(&local[i])
		}
	}
	for i := range nodes {
		node := &nodes[i]
		if runsIn(node) != phase || node.Op == circuit.Input || p.skipped[i] {
			continue
		}
		computed, compute := []int{i}, func() error { return p.compute(i, slot, batch) }
		if node.Op == circuit.Dot {
			family := r.circuit.Families[i]
			if family == nil {
				continue
			}
			computed, compute = family.Nodes, func() error { return p.computeFamily(family, slot, batch) }
		}
		p.addTask(computed, task{
			run: compute,
			done: func() {
				for _, own := range computed {
					releaseIfUnread(own)
					for _, arg := range nodes[own].Args {
						readers[arg]--
						releaseIfUnread(arg)
					}
				}
			},
		})
	}
}

func (p *pass) addTask(computed []int, t task) {
	for _, node := range computed {
		for _, arg := range p.run.circuit.Nodes[node].Args {
			if source, ok := p.producer[arg]; ok && !p.tasks[source].precedes(len(p.tasks)) {
				p.tasks[source].next = append(p.tasks[source].next, len(p.tasks))
				t.waiting++
			}
		}
		p.producer[node] = len(p.tasks)
	}
	p.tasks = append(p.tasks, t)
}

func (p *pass) execute() error {
	err := schedule(p.tasks)
	if err != nil {
		// The garbage collector would not free what lies on a device.
		for _, values := range p.batchValues {
			p.run.releaseAll(values)
		}
	}
	return err
}

func valuesOf(nodes []int, slot func(int) *backend.Value) []backend.Value {
	values := make([]backend.Value, len(nodes))
	for i, node := range nodes {
		values[i] = *slot(node)
	}
	return values
}

func (p *pass) computeFamily(family *circuit.Family, slot func(int) *backend.Value, batch []backend.Chunk) error {
	if err := p.run.checkAlive(); err != nil {
		return err
	}
	columns := make([][]backend.Value, len(family.Columns))
	for i, args := range family.Columns {
		columns[i] = valuesOf(args, slot)
	}
	values, err := p.run.evaluator.Dots(p.run.ctx, family, columns, batch)
	for i, v := range values {
		*slot(family.Nodes[i]), _ = p.run.track(v, nil)
	}
	return err
}

func (p *pass) compute(index int, slot func(int) *backend.Value, batch []backend.Chunk) (err error) {
	r, node := p.run, &p.run.circuit.Nodes[index]
	if err := r.checkAlive(); err != nil {
		return err
	}
	args := valuesOf(node.Args, slot)
	if node.Sums() {
		return r.addToTotal(index, args, len(batch))
	}
	// Every operation on zeros alone gives zero.
	if node.Op == circuit.Plane || slices.ContainsFunc(args, func(arg backend.Value) bool { return arg != nil }) {
		*slot(index), err = r.track(r.evaluator.Apply(r.ctx, node, args, batch))
	}
	return err
}
