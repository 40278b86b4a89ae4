package eval

import (
	"tacit.dev/engine/circuit"
)

// pass turns phases of a circuit into tasks, and frees each value after its last reader.
type pass struct {
	run   *Run
	tasks []task
	// producer maps a node to the task that last computed it in this pass.
	producer map[int]int
	unwanted map[int]bool
}

func newPass(r *Run) *pass { return &pass{run: r, producer: map[int]int{}} }

// runsIn is the phase that does a node's work: a total is added to once per chunk.
func runsIn(node *circuit.Node) circuit.Phase {
	if node.Sums() {
		return circuit.PerChunk
	}
	return node.Phase
}

func (p *pass) add(phase circuit.Phase, chunk *Chunk) {
	r, nodes := p.run, p.run.circuit.Nodes
	local := r.held
	if phase == circuit.PerChunk {
		local = make([]value, len(nodes))
	}
	slot := func(i int) *value {
		if nodes[i].Phase == phase {
			return &local[i]
		}
		return &r.held[i]
	}
	// Readers in later phases are counted and never finish here, which keeps what they need.
	readers := r.circuit.Readers()
	for i := range nodes {
		node := &nodes[i]
		if runsIn(node) != phase || node.Op == circuit.Input || p.unwanted[i] {
			continue
		}
		p.append(i, task{
			run: func() error { return p.compute(i, slot, chunk) },
			done: func() {
				for _, arg := range node.Args {
					if readers[arg]--; readers[arg] == 0 && nodes[arg].Phase == phase {
						r.drop(slot(arg))
					}
				}
			},
		})
	}
}

func (p *pass) append(node int, t task) {
	for _, arg := range p.run.circuit.Nodes[node].Args {
		if source, ok := p.producer[arg]; ok {
			p.tasks[source].next = append(p.tasks[source].next, len(p.tasks))
			t.waiting++
		}
	}
	p.producer[node] = len(p.tasks)
	p.tasks = append(p.tasks, t)
}

func (p *pass) compute(index int, slot func(int) *value, chunk *Chunk) (err error) {
	r, node := p.run, &p.run.circuit.Nodes[index]
	if err := r.checkAlive(); err != nil {
		return err
	}
	args := make([]value, len(node.Args))
	for i, arg := range node.Args {
		args[i] = *slot(arg)
	}
	if node.Sums() {
		r.addToTotal(index, args)
		return nil
	}
	*slot(index), err = r.apply(node, args, chunk)
	return err
}
