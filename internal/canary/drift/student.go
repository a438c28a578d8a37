package drift

import "math"

// normalTail returns the chance that a standard normal variable exceeds z.
func normalTail(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }

// normalScore is the inverse of normalTail, held to about ±7.
func normalScore(p float64) float64 {
	const edge = 1e-12
	return math.Sqrt2 * math.Erfcinv(2*clamp(p, edge, 1-edge))
}

// studentTail returns the chance that Student's t, with df degrees of freedom,
// exceeds t.
func studentTail(t, df float64) float64 {
	tail := incompleteBeta(df/2, 0.5, df/(df+t*t)) / 2
	if t < 0 {
		return 1 - tail
	}
	return tail
}

// studentScore is the inverse of studentTail, for p under a half.
func studentScore(p, df float64) float64 {
	return solve(func(t float64) float64 { return studentTail(t, df) }, p)
}

// solve returns the positive x at which f, which falls, reaches target.
func solve(f func(float64) float64, target float64) float64 {
	low, high := 0.0, 4.0
	for high < 1e6 && f(high) > target {
		low, high = high, 2*high
	}
	for range 12 {
		if mid := (low + high) / 2; f(mid) > target {
			low = mid
		} else {
			high = mid
		}
	}
	return (low + high) / 2
}

// incompleteBeta returns the regularised incomplete beta function I_x(a, b),
// from its continued fraction (DLMF 8.17.22).
func incompleteBeta(a, b, x float64) float64 {
	switch {
	case x <= 0:
		return 0
	case x >= 1:
		return 1
	case x > (a+1)/(a+b+2):
		return 1 - incompleteBeta(b, a, 1-x) // where the fraction converges fast
	}
	c, d := 1.0, 1/(1-(a+b)*x/(a+1))
	fraction := d
	for m := 1.0; m < 300; m++ {
		even := m * (b - m) * x / ((a + 2*m - 1) * (a + 2*m))
		odd := -(a + m) * (a + b + m) * x / ((a + 2*m) * (a + 2*m + 1))
		for _, term := range [2]float64{even, odd} {
			c, d = 1+term/c, 1/(1+term*d)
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

// freshTries returns how much of a new try it is to repeat a test, whose
// statistic must exceed t, on data that correlate by 1-gap with the last try's.
// It runs from 0 to 1. The discreteness term is Siegmund and Yakir's ν.
func freshTries(t, gap float64) float64 {
	half := t * math.Sqrt(2*gap) / 2
	if half < 1e-6 {
		return 0
	}
	below := 1 - normalTail(half)
	density := math.Exp(-half*half/2) / math.Sqrt(2*math.Pi)
	nu := (below - 0.5) / half / (half*below + density)
	return min(1, t*t*gap*nu)
}

func clamp[T int | float64](x, low, high T) T { return min(max(x, low), high) }
