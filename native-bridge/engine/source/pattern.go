package source

const (
	placePeriod = 1 << 24
	digitMask   = 7
)

// Pattern is a plane that follows from where each row lies. It is defined in the Java class Places.
type Pattern struct {
	First uint64 `json:"first"`
	Power uint64 `json:"power"`
	Shift uint8  `json:"shift"`
	Least uint64 `json:"least"`
}

// at is the value for a place, modulo t < 2^32.
func (p Pattern) at(place, t uint64) uint64 {
	if p.Least > 0 {
		if place>>p.Shift&digitMask >= p.Least {
			return 1
		}
		return 0
	}
	result, square := uint64(1), (1+place%placePeriod)%t
	for rest := p.Power; rest > 0; rest >>= 1 {
		if rest&1 == 1 {
			result = result * square % t
		}
		square = square * square % t
	}
	return result
}
