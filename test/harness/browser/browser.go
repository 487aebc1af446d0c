// Package browser starts a headless Chromium that reaches for nothing by itself.
package browser

import (
	"context"
	"os"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/kubevitals/kubevitals/test/harness/tools"
)

// Open returns the context of a tab, and a function that ends the browser.
func Open() (tab context.Context, stop func(), err error) {
	path, err := tools.Find("chromium")
	if err != nil {
		return nil, nil, err
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(path), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("disable-dev-shm-usage", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.WindowSize(1400, 900), chromedp.StartTimeout(3*time.Minute))
	tab, closeTab := chromedp.NewContext(ctx)
	stop = func() {
		closeTab()
		stopBrowser()
	}
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, err
	}
	return tab, stop, nil
}
