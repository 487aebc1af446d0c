package main

import (
	"fmt"

	"github.com/chromedp/chromedp"

	"github.com/kubevitals/kubevitals/test/harness/browser"
)

// pageUsable gives the browser's time from navigation until so many owners are counted and painted.
const pageUsable = `new Promise((done) => {
	const check = () => document.querySelector("#total")?.textContent.replace(/\D/g, "") === "%d"
		? requestAnimationFrame(() => setTimeout(() => done(performance.now())))
		: setTimeout(check, 2);
	check();
})`

// timePage returns the milliseconds of each of n loads of the page.
func timePage(s *service, owners, n int) []float64 {
	tab, stop, err := browser.Open()
	check(err)
	defer stop()
	times := make([]float64, n)
	for i := range times {
		check(chromedp.Do(tab, chromedp.Navigate("about:blank"), chromedp.Navigate(s.url)))
		times[i] = must(chromedp.Run(tab, chromedp.Evaluate[float64](fmt.Sprintf(pageUsable, owners), chromedp.EvalAwaitPromise)))
	}
	return times
}
