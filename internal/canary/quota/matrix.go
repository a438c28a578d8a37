package quota

import "slices"

// A matrix holds the normal equations of a weighted regression. Its last row and column
// are the outcome's.
type matrix [][]float64

func newMatrix(size int) matrix {
	m := make(matrix, size)
	for i := range m {
		m[i] = make([]float64, size)
	}
	return m
}

// add adds the part of other from row and column from on, at row and column to.
func (m matrix) add(other matrix, from, to int) {
	for i, row := range other[from:] {
		for j, v := range row[from:] {
			m[to+i][to+j] += v
		}
	}
}

// observe adds a row of regressors, which ends with their outcome.
func (m matrix) observe(row []float64, weight float64) {
	for i, a := range row {
		if a == 0 {
			continue
		}
		for j, b := range row {
			m[i][j] += weight * a * b
		}
	}
}

// prior adds a normal prior on one coefficient.
func (m matrix) prior(i int, mean, deviation float64) {
	row := make([]float64, len(m))
	row[i] = 1
	row[len(m)-1] = mean
	m.observe(row, 1/(deviation*deviation))
}

// sweep regresses all other columns on those from first up to end (Goodnight's sweep
// operator). Their rows then hold the coefficients, their own block minus the
// covariance of those, and the rest the equations for what is left.
func (m matrix) sweep(first, end int) {
	for k := first; k < end; k++ {
		pivot := m[k][k]
		if pivot <= 0 {
			continue // nothing was observed of it
		}
		column := slices.Clone(m[k])
		for i, a := range column {
			for j, b := range column {
				m[i][j] -= a * b / pivot
			}
		}
		for i, a := range column {
			m[i][k] = a / pivot
			m[k][i] = a / pivot
		}
		m[k][k] = -1 / pivot
	}
}

func square(x float64) float64 { return x * x }
