package main

import (
	"fmt"
	"slices"
	"time"
)

var missed int

func goal(met bool, want string) string {
	if met {
		return fmt.Sprintf("[goal %s: met]", want)
	}
	missed++
	return fmt.Sprintf("[goal %s: MISSED]", want)
}

func show(measure string, ours float64, unit string, notes ...string) {
	fmt.Printf("%-52s %9.4g %-4s", measure, ours, unit)
	for _, note := range notes {
		fmt.Print("  ", note)
	}
	fmt.Println()
}

func showAtMost(measure string, ours float64, unit string, limit float64, notes ...string) {
	show(measure, ours, unit, append([]string{goal(ours <= limit, fmt.Sprint("<= ", limit))}, notes...)...)
}

// lessThanPeer compares with kube-state-metrics.
func lessThanPeer(ours, peer, times float64) string {
	return fmt.Sprintf("kube-state-metrics %.4g: %.2fx less %s", peer, peer/ours, goal(peer/ours >= times, fmt.Sprint(times, "x")))
}

// overFloor compares with the floor client; times is zero where there is no goal.
func overFloor(ours, floor, times float64) string {
	note := fmt.Sprintf("floor %.4g: %.2fx", floor, ours/floor)
	if times > 0 {
		note += " " + goal(ours/floor <= times, fmt.Sprint(times, "x"))
	}
	return note
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[min(int(q*float64(len(values))), len(values)-1)]
}

func median(values []float64) float64 { return quantile(values, 0.5) }

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// timed returns the milliseconds of each of n calls.
func timed(n int, call func(i int)) []float64 {
	times := make([]float64, n)
	for i := range times {
		began := time.Now()
		call(i)
		times[i] = ms(time.Since(began))
	}
	return times
}
