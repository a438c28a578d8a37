package stats

import "math"

// The distributions are written out here because a library of them would add more
// to a binary than the rest of this package. Tests compare them with gonum's.

// NormalTail returns the chance that a standard normal variable exceeds z.
func NormalTail(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }

// NormalScore is the inverse of [NormalTail], held to about ±7.
func NormalScore(p float64) float64 {
	const edge = 1e-12
	return math.Sqrt2 * math.Erfcinv(2*Clamp(p, edge, 1-edge))
}

// StudentTail returns the chance that Student's t, with df degrees of freedom,
// exceeds t.
func StudentTail(t, df float64) float64 {
	tail := incompleteBeta(df/2, 0.5, df/(df+t*t)) / 2
	if t < 0 {
		return 1 - tail
	}
	return tail
}

// StudentScore is the inverse of [StudentTail], for p under a half.
func StudentScore(p, df float64) float64 {
	return bisect(func(t float64) float64 { return StudentTail(t, df) }, p)
}

// bisect returns the positive x at which f, which falls, reaches target.
func bisect(f func(float64) float64, target float64) float64 {
	low, high := 0.0, 4.0
	for high < 1e6 && f(high) > target {
		low, high = high, 2*high
	}
	for range 12 {
		mid := (low + high) / 2
		if f(mid) > target {
			low = mid
		} else {
			high = mid
		}
	}
	return (low + high) / 2
}

// incompleteBeta returns the regularised incomplete beta function I_x(a, b), from
// its continued fraction (DLMF 8.17.22) by Lentz's method.
func incompleteBeta(a, b, x float64) float64 {
	switch {
	case x <= 0:
		return 0
	case x >= 1:
		return 1
	case x > (a+1)/(a+b+2):
		return 1 - incompleteBeta(b, a, 1-x) // where the fraction converges fast
	}
	c := 1.0
	d := 1 / (1 - (a+b)*x/(a+1))
	fraction := d
	for m := 1.0; m < 300; m++ {
		even := m * (b - m) * x / ((a + 2*m - 1) * (a + 2*m))
		odd := -(a + m) * (a + b + m) * x / ((a + 2*m) * (a + 2*m + 1))
		for _, term := range [2]float64{even, odd} {
			c = 1 + term/c
			d = 1 / (1 + term*d)
			fraction *= c * d
		}
		if math.Abs(c*d-1) < 1e-10 {
			break
		}
	}
	return fraction / a * math.Exp(logGamma(a+b)-logGamma(a)-logGamma(b)+a*math.Log(x)+b*math.Log1p(-x))
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}
