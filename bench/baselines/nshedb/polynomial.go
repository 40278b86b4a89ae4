package nshedb

// generator generates the units modulo every Fermat prime above 3.
const generator = 3

// negativeCoefficients interpolates, modulo a Fermat prime t, the function that is 1 on the upper
// half of the residues. As Iliashenko and Zucca show, it has only odd terms, which are returned in
// order, and one of degree t - 1.
//
// The coefficient of z^i is minus the sum of a^(t-1-i) over that half. With each a as a power of
// the generator, those sums are a Fourier transform.
func negativeCoefficients(t uint64) (odd []uint64, leading uint64) {
	negative := make([]uint64, t-1)
	for k, a := 0, uint64(1); k < len(negative); k, a = k+1, a*generator%t {
		negative[k] = a / (t/2 + 1)
	}
	sums := transform(negative, generator, t)
	for i := uint64(1); i < t-1; i += 2 {
		odd = append(odd, (t-sums[t-1-i])%t)
	}
	return odd, t - sums[0]
}

// transform evaluates a polynomial at every power of root, whose order is its length.
func transform(coefficients []uint64, root, t uint64) []uint64 {
	half := len(coefficients) / 2
	if half == 0 {
		return coefficients
	}
	even, odd := make([]uint64, half), make([]uint64, half)
	for i := range half {
		even[i], odd[i] = coefficients[2*i], coefficients[2*i+1]
	}
	square := root * root % t
	even, odd = transform(even, square, t), transform(odd, square, t)
	values := make([]uint64, 2*half)
	for i, power := 0, uint64(1); i < len(values); i, power = i+1, power*root%t {
		values[i] = (even[i%half] + power*odd[i%half]) % t
	}
	return values
}
