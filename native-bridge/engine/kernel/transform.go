package kernel

// Transfer writes to out, which may be in, the NTT of residues modulo source, of which those above
// largest stand for negative numbers. Largest is source / 2, or one less.
func (p *Prime) Transfer(in []uint64, source, largest uint64, out []uint64) {
	if p.roots != nil {
		vectorForward(p, in, source, largest, out)
		return
	}
	wrap := p.Minus(source)
	for i, v := range in[:p.N] {
		out[i] = v + wrap&-((largest-v)>>63)
	}
	p.Reduce(out, out)
	p.stock.Forward(out, out)
}

// Forward is the NTT of reduced values.
func (p *Prime) Forward(in, out []uint64) { p.Transfer(in, p.Modulus, p.Modulus/2, out) }

// Inverse writes to out, which may be in, factor times the inverse NTT of reduced values.
func (p *Prime) Inverse(in []uint64, factor uint64, out []uint64) {
	if p.roots != nil {
		vectorInverse(p, in, p.centred(p.Mul(p.Plain(p.NInv), factor)), out)
		return
	}
	p.stock.Backward(in, out)
	if factor != 1 {
		p.Weigh(out[:p.N], Times(factor, out))
	}
}

// Automorphism writes to out, which is not in, the NTT of f(X^element) from that of f.
func (p *Prime) Automorphism(in []uint64, element uint64, out []uint64) {
	if p.roots != nil {
		vectorAutomorphism(p, in, element, out)
		return
	}
	for i, reversed := range p.reversed {
		out[i] = in[p.reversed[(2*uint64(reversed)+1)*element/2&uint64(p.N-1)]]
	}
}

// transformer serves Lattigo, which may pass values that are not reduced.
type transformer struct{ prime *Prime }

func (t transformer) reduced(in, out []uint64) []uint64 {
	if p := t.prime; !vectorBelow(in[:p.N], p.Modulus) {
		p.Reduce(in[:p.N], out)
		return out
	}
	return in
}

func (t transformer) Forward(in, out []uint64) { t.prime.Forward(t.reduced(in, out), out) }

func (t transformer) Backward(in, out []uint64) { t.prime.Inverse(t.reduced(in, out), 1, out) }

func (t transformer) ForwardLazy(in, out []uint64) { t.Forward(in, out) }

func (t transformer) BackwardLazy(in, out []uint64) { t.Backward(in, out) }
